package durable

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// maxWorkflowID is what Temporal can store in PostgreSQL or MySQL. Its other stores take more.
const maxWorkflowID = 255

// WorkflowID names the workflow of a business object, such as "transfer/t1".
//
// Temporal's client sends the id in a gRPC header, which takes only printable ASCII. Any other name
// is escaped, and follows a colon in place of the slash, so that it equals no name that is not.
func WorkflowID(kind, name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' }) {
		return kind + "/" + name
	}
	id := kind + ":" + escape(name)
	if len(id) <= maxWorkflowID {
		return id
	}
	// No escaped name has two tildes in a row.
	digest := fmt.Sprintf("~~%.16x", sha256.Sum256([]byte(name)))
	return id[:maxWorkflowID-len(digest)] + digest
}

// escape is percent-encoding with a tilde, which stays as it is in a URL however often that is decoded.
func escape(name string) string {
	var escaped strings.Builder
	for _, b := range []byte(name) {
		if b < ' ' || b >= '~' || b == '%' {
			fmt.Fprintf(&escaped, "~%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}
