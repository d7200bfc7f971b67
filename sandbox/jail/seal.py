"""The kernel's part of the jail. After `seal`, a process can compute and use its pipes."""

import ctypes
import errno
import mmap
import os
import resource
import signal

import pyseccomp as seccomp

from sandbox import usage
from sandbox.limits import MB, Limits

# A name that this architecture lacks is skipped by libseccomp.
_ALLOWED = """
    read readv write writev close
    brk munmap mremap mprotect pkey_mprotect
    futex set_robust_list rseq sched_yield
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    gettimeofday time nanosleep getrusage getrandom getpid gettid
    exit exit_group
""".split()  # noqa: SIM905

_CLONE_THREAD = 0x10000
_CLONE_NAMESPACES = 0x7E020000
_MAP_GROWSDOWN = 0x100
_MAP_HUGETLB = 0x40000
_MADV_FREE = 8
_SIGN_BIT = 0x80000000
_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION_3 = 0x20080522
_THREAD_BYTES = 10 * MB  # A stack and its isolate's first pages, mapped but mostly untouched.
_CODE_RANGE_BYTES = 512 * MB  # V8 maps this once, for compiled code, and touches little of it.
_ISOLATES_NOT_IDLE = 3  # A new one that runs, and two spares.

_libc = ctypes.CDLL(None, use_errno=True)


def die_with(parent: int) -> None:
    """The signal follows the parent's thread, so the parent must have only one."""
    _require(_libc.prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL)))
    if os.getppid() != parent:
        os._exit(0)


def seal(limits: Limits, *, lasting: bool = False) -> None:
    """There is no way back. A lasting jail gets room for its idle isolates too."""
    data = usage.data_bytes(os.getpid()) + limits.call_bytes
    if lasting:
        isolates = limits.max_warm_realms + _ISOLATES_NOT_IDLE
        data += _CODE_RANGE_BYTES + limits.max_warm_bytes + isolates * _THREAD_BYTES
    _lower(resource.RLIMIT_DATA, data)
    _lower(resource.RLIMIT_FSIZE, 0)
    _lower(resource.RLIMIT_MEMLOCK, 0)
    _lower(resource.RLIMIT_CORE, 1)  # Unlike 0, this also stops a dump that is piped to a program.
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    _require(_libc.capset(header, (ctypes.c_uint32 * 6)()))
    _allow_list().load()


def _allow_list() -> seccomp.SyscallFilter:
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    rules.set_attr(seccomp.Attr.CTL_NNP, 1)
    rules.set_attr(seccomp.Attr.CTL_TSYNC, 1)

    def allow(name: str, *condition: int) -> None:
        rules.add_rule(seccomp.ALLOW, name, *([seccomp.Arg(*condition)] if condition else []))

    for name in _ALLOWED:
        allow(name)
    # RLIMIT_DATA does not count these three kinds of mapping.
    allow("mmap", 3, seccomp.MASKED_EQ, mmap.MAP_SHARED | _MAP_GROWSDOWN | _MAP_HUGETLB, 0)
    allow("madvise", 2, seccomp.LE, _MADV_FREE)
    allow("clone", 0, seccomp.MASKED_EQ, _CLONE_THREAD | _CLONE_NAMESPACES, _CLONE_THREAD)
    allow("tgkill", 0, seccomp.EQ, os.getpid())  # For abort().
    for name in ("clock_gettime", "clock_getres", "clock_nanosleep"):
        allow(name, 0, seccomp.MASKED_EQ, _SIGN_BIT, 0)  # Other processes' clocks are negative.
    # Told that these do not exist, libc does without. A filter cannot read the flags of clone3.
    for name in ("clone3", "sched_getaffinity"):
        rules.add_rule(seccomp.ERRNO(errno.ENOSYS), name)
    return rules


def _lower(kind: int, value: int) -> None:
    _, hard = resource.getrlimit(kind)
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    resource.setrlimit(kind, (value, value))


def _require(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
