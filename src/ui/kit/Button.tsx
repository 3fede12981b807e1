import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import styles from './Button.module.css';

interface ButtonProps extends Omit<ComponentProps<'button'>, 'className'> {
  icon?: LucideIcon;
  /** `link` sits inside a sentence. */
  variant?: 'plain' | 'primary' | 'quiet' | 'link';
}

export function Button({ icon: Icon, variant = 'plain', children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={styles[variant]} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button variant="quiet" aria-label={label} title={label} data-square {...rest} />;
}
