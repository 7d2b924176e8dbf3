package devstack

import "syscall"

// stopWithParent has the kernel stop the server if this process is killed.
func stopWithParent(attributes *syscall.SysProcAttr, signal syscall.Signal) {
	attributes.Pdeathsig = signal
}
