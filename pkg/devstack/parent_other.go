//go:build !linux

package devstack

import "syscall"

// stopWithParent has no counterpart outside Linux. There, the next start ends the server.
func stopWithParent(*syscall.SysProcAttr, syscall.Signal) {}
