package apierr

import (
	"testing"

	"google.golang.org/grpc/codes"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
)

func TestEveryReasonHasACode(t *testing.T) {
	for number, name := range commonv1.ErrorReason_name {
		if number != 0 && codeOf[commonv1.ErrorReason(number)] == codes.OK {
			t.Errorf("%s would leave as OK", name)
		}
	}
}
