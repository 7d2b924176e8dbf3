package access

import (
	"fmt"
	"strings"

	commonv1 "github.com/tallyport/tallyport/pkg/api/common/v1"
	"github.com/tallyport/tallyport/pkg/apierr"
)

// TokenError reports a token that is missing or not valid. It never quotes the token.
type TokenError struct {
	Problem string
}

func (e *TokenError) Error() string { return e.Problem }

func (e *TokenError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_UNAUTHENTICATED, nil
}

// RoleError reports a method that is not listed for the caller's role.
type RoleError struct {
	Role   Role
	Method string
}

func (e *RoleError) Error() string {
	return fmt.Sprintf("the role %s may not call %s", e.Role, e.Method)
}

func (e *RoleError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_PERMISSION_DENIED, apierr.Metadata{"role": string(e.Role)}
}

// ScopeError reports a call that reaches beyond the caller's scope.
type ScopeError struct {
	By      Dimension
	Allowed []string
	Problem string
}

func (e *ScopeError) Error() string {
	return fmt.Sprintf("the token's scope is %s %s, and %s", e.By, strings.Join(e.Allowed, ", "), e.Problem)
}

func (e *ScopeError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_PERMISSION_DENIED, apierr.Metadata{"scope": string(e.By)}
}

// LimitError reports a caller that has used up its share of a replica.
type LimitError struct {
	Limit int
	Of    string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("a caller may have %d %s: retry with back-off", e.Limit, e.Of)
}

func (e *LimitError) Refusal() (commonv1.ErrorReason, apierr.Metadata) {
	return commonv1.ErrorReason_ERROR_REASON_RESOURCE_EXHAUSTED, nil
}
