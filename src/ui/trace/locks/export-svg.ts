import { download } from '../../kit/download';

const PAINT = [
  'fill',
  'stroke',
  'stroke-width',
  'stroke-dasharray',
  'stroke-linejoin',
  'opacity',
  'paint-order',
];
const TYPE = ['font-family', 'font-size', 'font-style', 'font-weight', 'text-anchor'];
const PAGE_ONLY = ['class', 'role', 'tabindex'];

/** The file stands alone, so it takes the styles that the page computed. */
export function exportSvg(picture: SVGSVGElement): void {
  const copy = picture.cloneNode(true) as SVGSVGElement;
  const copies = copy.querySelectorAll('*');
  for (const [index, element] of picture.querySelectorAll('*').entries()) {
    const computed = getComputedStyle(element);
    const names = element instanceof SVGTextContentElement ? [...PAINT, ...TYPE] : PAINT;
    for (const name of names) copies[index].setAttribute(name, computed.getPropertyValue(name));
    for (const name of PAGE_ONLY) copies[index].removeAttribute(name);
  }
  copy.removeAttribute('class');
  copy.style.background = getComputedStyle(picture).backgroundColor;
  const text = new XMLSerializer().serializeToString(copy);
  download('lock-graph.svg', new Blob([text], { type: 'image/svg+xml' }));
}
