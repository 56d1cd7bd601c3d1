package pages

import "syscall"

// adviseHuge may be refused, and the memory then works as it is.
func adviseHuge(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
