/** What a perf.data of s390 says about its use of the sampling facility. */
export interface S390Sampling {
  /** Undefined if no event used the facility. The rate is then that of another sampled event, if any. */
  mode?: 'aux' | 'basic';
  frequency?: number;
  /** In cycles. */
  period?: number;
  /** The AUX area's size, if the file has perf's command line. */
  auxArea?: { pages: number; isDefault: boolean };
  /** The most that perf copied from an AUX area at once. */
  largestAuxBytes: number;
  /** The size of a diagnostic entry, from the first block's trailer. */
  diagnosticBytes?: number;
}
