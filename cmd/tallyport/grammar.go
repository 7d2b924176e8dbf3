package main

import (
	"reflect"
	"strings"
)

// grammar returns the commands that some arguments can be about, for kong to parse them with. Kong
// reads every flag of what it is given, which for all commands takes as long as the rest of start-up.
func grammar(args []string) any {
	if len(args) == 0 || args[0] == "reference" { // which describes the others
		return new(commands)
	}
	for field := range reflect.TypeFor[commands]().Fields() {
		if strings.ToLower(field.Name) == strings.ReplaceAll(args[0], "-", "") {
			return reflect.New(reflect.StructOf([]reflect.StructField{field})).Interface()
		}
	}
	return new(commands)
}
