import { Component, type ReactNode } from 'react';
import { messageOf } from '../../base/input-error';
import { Button } from '../kit/Button';
import styles from './App.module.css';

/** A view that fails to draw takes neither the shell nor what is open with it. */
export class ViewBoundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown) {
    return { failure: messageOf(error) };
  }

  override render() {
    if (this.state.failure === undefined) return this.props.children;
    return (
      <div className={styles.failure} role="alert">
        <h2>This view could not be drawn</h2>
        <p>{this.state.failure}</p>
        <p>What you had open is kept. You can undo the last edit, or save the scenario.</p>
        <Button onClick={() => this.setState({ failure: undefined })}>Try again</Button>
      </div>
    );
  }
}
