import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Button, IconButton } from '../kit/Button';
import { CopyBlock } from '../kit/CopyBlock';
import { useLoading } from '../shell/loading';
import { dismissMessage, useMessage } from '../shell/messages';
import { cancelEngine, useSlowCalls } from '../worker/model-engine';
import styles from './App.module.css';

export function MessageBar() {
  const { message } = useMessage();
  const { loading } = useLoading();
  const isWorking = useSlowCalls() > 0;
  const Icon = message?.tone === 'error' ? CircleAlert : CircleCheck;
  return (
    <aside className={styles.messages} aria-label="Messages">
      {message && (
        <div
          className={styles.message}
          data-tone={message.tone}
          role={message.tone === 'error' ? 'alert' : 'status'}
        >
          <Icon size={16} aria-hidden />
          <div className={styles.words}>
            <p>{message.text}</p>
            {message.command && <CopyBlock text={message.command} />}
          </div>
          <IconButton icon={X} label="Dismiss" onClick={dismissMessage} />
        </div>
      )}
      {loading && (
        <div className={styles.message}>
          <p>
            <strong>{loading.name}</strong> {loading.detail}
            <progress aria-label={`Loading ${loading.name}`} value={loading.share} />
          </p>
          <Button onClick={loading.cancel}>Cancel</Button>
        </div>
      )}
      {isWorking && (
        <div className={styles.message}>
          <p>Working…</p>
          <Button onClick={cancelEngine}>Cancel</Button>
        </div>
      )}
    </aside>
  );
}
