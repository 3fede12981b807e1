import { plural } from '../../base/units';
import type { DesignResult } from '../../models/threads/compare';

export const designName = ({ design, shards }: DesignResult) => plural(shards, design);
