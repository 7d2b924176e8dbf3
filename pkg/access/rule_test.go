package access

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"
)

func requestOf(t *testing.T, service, method string) protoreflect.MessageDescriptor {
	found, err := protoregistry.GlobalFiles.FindDescriptorByName(protoreflect.FullName(service + "." + method))
	if err != nil {
		t.Fatalf("the rule for %s/%s has no method: %v", service, method, err)
	}
	return found.(protoreflect.MethodDescriptor).Input()
}

// set gives a dotted field a value, in a second item if it is in a list, after one that is in scope.
func set(message protoreflect.Message, field, value string) {
	name, rest, nested := strings.Cut(field, ".")
	descriptor := message.Descriptor().Fields().ByName(protoreflect.Name(name))
	switch {
	case !nested:
		message.Set(descriptor, protoreflect.ValueOfString(value))
	case descriptor.IsList():
		set(message.Mutable(descriptor).List().AppendMutable().Message(), rest, "own")
		set(message.Mutable(descriptor).List().AppendMutable().Message(), rest, value)
	default:
		set(message.Mutable(descriptor).Message(), rest, value)
	}
}

func TestEveryListedFieldIsKeptWithinTheScope(t *testing.T) {
	for service, rules := range policy {
		for method, rule := range rules {
			descriptor := requestOf(t, service, method)
			for by, fields := range rule.Fields {
				try := func(field, value string, allowed ...string) error {
					request := dynamicpb.NewMessage(descriptor)
					for _, other := range fields {
						set(request, other, map[bool]string{true: value, false: "own"}[other == field])
					}
					return rule.Confine(request, Scope{by: allowed})
				}
				for _, field := range fields {
					if err := errors.Join(try(field, "own", "own", "second"), try(field, "", "own")); err != nil {
						t.Errorf("%s %s: %v", method, field, err)
					}
					if try(field, "foreign", "own") == nil || try(field, "", "own", "second") == nil {
						t.Errorf("%s %s reaches beyond the scope", method, field)
					}
				}
			}
		}
	}
}

func TestARuleListsEveryFieldThatNamesAScope(t *testing.T) {
	// The handlers check these warehouses, which alone give no right to the call. No rider creates a task.
	exempt := []string{"Reserve warehouse_id", "RelocateReservation warehouse_id", "CreateTask warehouse_id", "CreateTask rider_id"}
	// Their handlers check a warehouse that is named, and take none for all that the scope has.
	exempt = append(exempt, "ListReservations warehouse_id", "WatchEvents warehouse_id")
	// It needs a whole warehouse and a whole channel, so no limited token may call it.
	exempt = append(exempt, "CountPlatformStock channel_id", "CountPlatformStock warehouse_id")
	// They may renew the tokens of other channels, so no limited token may call them either.
	exempt = append(exempt, "StartAuthorisation channel_id", "CompleteAuthorisation channel_id", "ConnectChannel channel_id")
	for service, rules := range policy {
		for method, rule := range rules {
			for _, by := range dimensions {
				field := string(by) + "_id"
				named := requestOf(t, service, method).Fields().ByName(protoreflect.Name(field)) != nil
				if named && !rule.Shared && !slices.Contains(rule.Fields[by], field) && !slices.Contains(exempt, method+" "+field) {
					t.Errorf("%s has %s, and its rule does not", method, field)
				}
			}
			if slices.Contains(rule.Roles, Rider) && rule.Fields[ByRider] == nil && rule.Handled != ByRider {
				t.Errorf("%s lets one rider act as another", method)
			}
		}
	}
}

func TestAMethodWithoutARuleIsDeniedEvenToAnAdmin(t *testing.T) {
	_, err := Identity{Role: Admin}.Authorise("/tallyport.inventory.v1.InventoryService/DropEverything")
	if _, denied := errors.AsType[*RoleError](err); !denied {
		t.Errorf("got %v", err)
	}
}
