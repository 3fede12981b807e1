import type { CacheTable } from '../pmu';

export const SANDY_BRIDGE_CACHE: CacheTable = {
  'L1-dcache': 'f1d0 151 f2d0 851 - 24e',
  'L1-icache': '- 280',
  LLC: '1b7/10081 1b7/3fffc00081 1b7/10102 1b7/3fffc00102 1b7/10030 1b7/3fffc00030',
  dTLB: '81d0 108 82d0 149',
  iTLB: '1085 185',
  branch: 'c4 c5',
  node: '1b7/1fffc00081 1b7/1fff800081 1b7/1fffc00102 1b7/1fff800102 1b7/1fffc00030 1b7/1fff800030',
};

export const IVY_BRIDGE_CACHE: CacheTable = { ...SANDY_BRIDGE_CACHE, dTLB: '81d0 8108 82d0 149' };

export const HASWELL_CACHE: CacheTable = {
  'L1-dcache': '81d0 151 82d0',
  'L1-icache': '- 280',
  LLC: '1b7/10001 1b7/3fb8400001 1b7/10002 1b7/3fb8400002',
  dTLB: '81d0 108 82d0 149',
  iTLB: '6085 185',
  branch: 'c4 c5',
  node: '1b7/1f80400001 1b7/1fb8000001 1b7/1f80400002 1b7/1fb8000002',
};

export const BROADWELL_CACHE: CacheTable = {
  ...HASWELL_CACHE,
  LLC: '1b7/10001 1b7/1fbc000001 1b7/10002 1b7/1fbc000002',
  node: '1b7/1f84000001 1b7/1fb8000001 1b7/1f84000002 1b7/1fb8000002',
};

export const SKYLAKE_CACHE: CacheTable = {
  'L1-dcache': '81d0 151 82d0',
  'L1-icache': '- 283',
  LLC: '1b7/3fc0010001 1b7/3ffc020001 1b7/3fc0010002 1b7/3ffc020002',
  dTLB: '81d0 e08 82d0 e49',
  iTLB: '2085 e85',
  branch: 'c4 c5',
  node: '1b7/1fc4000001 1b7/1ff8000001 1b7/1fc4000002 1b7/1ff8000002',
};

export const ICE_LAKE_CACHE: CacheTable = { ...SKYLAKE_CACHE, iTLB: '! e85' };

export const GOLDEN_COVE_CACHE: CacheTable = {
  'L1-dcache': '81d0 e124 82d0',
  'L1-icache': '- e424',
  LLC: '12a/10001 12a/3fbfc00001 12a/3f3ffc0002 12a/3f3fc00002',
  dTLB: '81d0 e12 82d0 e13',
  iTLB: '! e11',
  branch: '4c4 4c5',
  node: '12a/10c000001 12a/3fb3000001',
};

export const GRACEMONT_CACHE: CacheTable = {
  'L1-dcache': '81d0 - 82d0',
  'L1-icache': '380 280',
  LLC: '1b7/10001 1b7/3f04000001 1b7/10002 1b7/3f04000002',
  dTLB: '81d0 e08 82d0 e49',
  iTLB: '! 481',
  branch: 'c4 c5',
  node: '-',
};
