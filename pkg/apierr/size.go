package apierr

import "github.com/tallyport/tallyport/pkg/fit"

// A status travels in headers, of which gRPC clients in C, Python and Java accept 8 KiB. Its message
// is there twice: in base64, and with three characters for each byte that is not ASCII.
const (
	maxMessageBytes = 1200
	maxValueBytes   = 512
)

func shortened(metadata Metadata) Metadata {
	short := make(Metadata, len(metadata))
	for key, value := range metadata {
		short[key] = fit.Text(value, maxValueBytes)
	}
	return short
}
