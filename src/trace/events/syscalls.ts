import { declareEvent } from '../event-kind';

/** raw_syscalls. Its arguments have the slots that a futex call's have, and the others are not kept. */
export const RAW_CALL_ENTER = declareEvent({
  name: 'sys_enter',
  tags: ['call-entry'],
  fields: {
    first: ['word', 'args[0]'],
    second: ['int', 'args[1]'],
    third: ['int', 'args[2]'],
    fourth: ['word', 'args[3]'],
    call: ['int', 'id'],
  },
  forms: [
    'NR {id} ({args[0]:hex}, {args[1]:hex}, {args[2]:hex}, {args[3]:hex}, {args[4]:hex}, {args[5]:hex})',
  ],
});

export const RAW_CALL_EXIT = declareEvent({
  name: 'sys_exit',
  tags: ['call-exit'],
  fields: { ret: ['int', 'ret'], call: ['int', 'id'] },
  forms: ['NR {id} = {ret}'],
});

/** An event of its own for each call. LTTng before 2.6 named the entries `sys_read`, and all exits alike. */
export const CALL_ENTER = declareEvent({
  name: 'sys_enter_read',
  aliases: /(compat_)?(syscall_entry_\w+|sys_exit_group|sys_(?!enter$|exit$|exit_)\w+)/,
  tags: ['call-entry'],
});

export const CALL_EXIT = declareEvent({
  name: 'sys_exit_read',
  aliases:
    /(compat_)?(sys|syscall)_exit_(?!group$|futex(_time32|_wait|_waitv|_wake)?$)\w+|exit_syscall/,
  tags: ['call-exit', 'optional'],
  fields: { ret: ['int', 'ret'] },
  forms: ['{}ret={ret}', '{ret:hex}'],
});
