/**
 * Runs in the page, so it may use nothing from outside itself. It watches a load, then pans and
 * zooms with one wheel event a frame.
 */
export function pageProbe() {
  const TIMELINE = 'canvas[data-export=tracks][data-drawn=true]';
  const GESTURE_FRAMES = 360;
  /** @type {() => Promise<number>} */
  const nextFrame = () => new Promise(requestAnimationFrame);

  /** @type {number[]} */
  const longTasks = [];
  new PerformanceObserver((list) => {
    longTasks.push(...list.getEntries().map(({ duration }) => duration));
  }).observe({ type: 'longtask' });

  /** From the question to the answer, for each viewport that the page asks its worker for. @type {number[]} */
  const queries = [];
  window.Worker = class extends Worker {
    /** @override @param {{ id: string, argumentList?: { value: unknown }[] }} message @param {never} transfer */
    postMessage(message, transfer) {
      const askedAt = performance.now();
      /** @param {MessageEvent<{ id: string }>} answer */
      const onAnswer = ({ data, timeStamp }) => {
        if (data.id !== message.id) return;
        queries.push(timeStamp - askedAt);
        this.removeEventListener('message', onAnswer);
      };
      if (message.argumentList?.[1]?.value === 'trackPictures') {
        this.addEventListener('message', onAnswer);
      }
      super.postMessage(message, transfer);
    }
  };

  /** @param {number} count @param {(frame: number) => void} [act] */
  async function frames(count, act) {
    const gaps = [];
    for (let last = await nextFrame(); gaps.length < count;) {
      act?.(gaps.length);
      const now = await nextFrame();
      gaps.push(now - last);
      last = now;
    }
    return gaps;
  }

  /** From the file's arrival over the page to the frame after the one that draws the tracks. */
  const loadMs = new Promise((resolve) => addEventListener('dragenter', resolve, true)).then(
    async () => {
      const arrivedAt = performance.now();
      await new Promise((resolve, reject) => {
        const watcher = new MutationObserver(() => {
          const problem = document.querySelector('dialog, [role=alert]')?.textContent;
          if (problem) reject(new Error(problem));
          if (!document.querySelector(TIMELINE)) return;
          watcher.disconnect();
          resolve(undefined);
        });
        watcher.observe(document.body, { subtree: true, childList: true, attributes: true });
      });
      await frames(1);
      return performance.now() - arrivedAt;
    },
  );

  /** In thirds: zoom in about 15,000 times, pan, and zoom out again. */
  async function gesture() {
    const canvas = /** @type {Element} */ (document.querySelector(TIMELINE));
    const { left, width } = canvas.getBoundingClientRect();
    const common = { clientX: left + 0.55 * width, bubbles: true, cancelable: true };
    const thirds = [{ ctrlKey: true, deltaY: -20 }, { deltaX: 30 }, { ctrlKey: true, deltaY: 20 }];
    queries.length = 0;
    const gaps = await frames(GESTURE_FRAMES, (frame) => {
      const wheel = thirds[Math.floor((3 * frame) / GESTURE_FRAMES)];
      canvas.dispatchEvent(new WheelEvent('wheel', { ...common, ...wheel }));
    });
    return { gaps, queries, longTasks };
  }

  return { frames, loadMs, gesture };
}
