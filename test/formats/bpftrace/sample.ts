export const OWNERS = [
  'Attaching 4 probes...',
  '# lock-owner 1',
  'begin\tns=81000200001\tcpu=2\ttid=71\tcomm=db lock=0x1\tlock=0xffff000000000010\tflags=32\tword=0x0\towner_tid=0\towner_comm=',
  'Lost 12 events',
  'end\tns=81000300002\tcpu=2\ttid=71\tcomm=db lock=0x1\tlock=0xffff000000000010\tret=-4',
  '^C',
  '',
].join('\n');
