package memory

import "golang.org/x/sys/unix"

func adviseHugePages(region []byte) {
	_ = unix.Madvise(region, unix.MADV_HUGEPAGE) // only advice: small pages give the same results
}
