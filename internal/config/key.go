package config

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/kballard/go-shellquote"
)

// Key is one setting, such as worktree.dir or agents.claude.bin. A value is a
// string, a bool, a count or a list of strings.
type Key struct {
	Name string
	path []string
	typ  reflect.Type
	tag  reflect.StructTag
}

// Doc is the key's line in the manual.
func (k Key) Doc() string { return k.tag.Get("doc") }

// Shared is "yes" or "trusted" for a key that a shared file may set.
func (k Key) Shared() string { return k.tag.Get("shared") }

// Choices lists the values that the key may take, if they are limited.
func (k Key) Choices() []string { return strings.Fields(k.tag.Get("oneof")) }

// Variable names the environment variable that overrides the key, if any. In
// the tag, {NAME} stands for the name of the key's table.
func (k Key) Variable() string {
	table := strings.ToUpper(strings.ReplaceAll(k.path[max(len(k.path)-2, 0)], "-", "_"))
	return strings.ReplaceAll(k.tag.Get("env"), "{NAME}", table)
}

func (k Key) isTable() bool { return k.typ.Kind() == reflect.Struct || k.typ.Kind() == reflect.Map }

// Find looks a key up by its dotted name, in any letter case.
func Find(name string) (Key, error) {
	key, known := lookup(strings.Split(name, "."))
	if !known || key.isTable() {
		return Key{}, fmt.Errorf("there is no setting %q; `ccmux config show-effective` lists them", name)
	}
	return key, nil
}

func lookup(path []string) (key Key, known bool) {
	key.typ = reflect.TypeFor[Config]()
	for _, part := range path {
		if key, known = key.child(part); !known {
			return Key{}, false
		}
	}
	return key, true
}

func (k Key) child(name string) (Key, bool) {
	var next Key
	switch k.typ.Kind() {
	case reflect.Map:
		name, next.typ, next.tag = strings.ToLower(name), k.typ.Elem(), k.tag
	case reflect.Struct:
		field, ok := fieldNamed(k.typ, name)
		if !ok {
			return Key{}, false
		}
		name, next.typ, next.tag = field.Tag.Get("toml"), field.Type, field.Tag
	default:
		return Key{}, false
	}
	next.path = append(slices.Clip(k.path), name)
	next.Name = strings.Join(next.path, ".")
	return next, true
}

func fieldNamed(table reflect.Type, name string) (reflect.StructField, bool) {
	for field := range table.Fields() {
		if key := field.Tag.Get("toml"); isKey(key) && strings.EqualFold(key, name) {
			return field, true
		}
	}
	return reflect.StructField{}, false
}

func isKey(tag string) bool { return tag != "" && tag != "-" }

// Keys lists every setting, in the order of the manual.
func (c *Config) Keys() []Key {
	var keys []Key
	var walk func(Key, reflect.Value)
	walk = func(key Key, value reflect.Value) {
		switch value.Kind() {
		case reflect.Struct:
			for field, inner := range value.Fields() {
				if name := field.Tag.Get("toml"); isKey(name) {
					path := append(slices.Clip(key.path), name)
					walk(Key{Name: strings.Join(path, "."), path: path, typ: field.Type, tag: field.Tag}, inner)
				}
			}
		case reflect.Map:
			entries := map[string]reflect.Value{}
			for name, inner := range value.Seq2() {
				entries[name.String()] = inner
			}
			for _, name := range slices.Sorted(maps.Keys(entries)) {
				child, _ := key.child(name)
				walk(child, entries[name])
			}
		default:
			keys = append(keys, key)
		}
	}
	walk(Key{}, reflect.ValueOf(*c))
	return keys
}

// Get returns a key's value as TOML.
func (c *Config) Get(key Key) string { return render(c.get(key)) }

// Text returns a key's value for a script: like Get, but a string has no quotes.
func (c *Config) Text(key Key) string {
	if value := c.get(key); value.Kind() == reflect.String {
		return value.String()
	}
	return c.Get(key)
}

func (c *Config) get(key Key) reflect.Value {
	value := reflect.ValueOf(*c)
	for _, name := range key.path {
		if value.Kind() == reflect.Struct {
			field, _ := fieldNamed(value.Type(), name)
			value = value.FieldByIndex(field.Index)
		} else if value = value.MapIndex(reflect.ValueOf(name)); !value.IsValid() {
			return reflect.Zero(key.typ)
		}
	}
	return value
}

func render(value reflect.Value) string {
	if value.Kind() == reflect.Slice && value.Len() == 0 {
		return "[]"
	}
	rendered, _ := toml.Marshal(value.Interface()) // every kind of value has a TOML form
	return string(rendered)
}

func (c *Config) set(key Key, value reflect.Value, source string) {
	assign(reflect.ValueOf(c).Elem(), key.path, value)
	c.sources[key.Name] = source
}

func assign(target reflect.Value, path []string, value reflect.Value) {
	switch {
	case len(path) == 0:
		target.Set(value)
	case target.Kind() == reflect.Struct:
		field, _ := fieldNamed(target.Type(), path[0])
		assign(target.FieldByIndex(field.Index), path[1:], value)
	default:
		if target.IsNil() {
			target.Set(reflect.MakeMap(target.Type()))
		}
		name, entry := reflect.ValueOf(path[0]), reflect.New(target.Type().Elem()).Elem()
		if old := target.MapIndex(name); old.IsValid() {
			entry.Set(old)
		}
		assign(entry, path[1:], value)
		target.SetMapIndex(name, entry)
	}
}

func (k Key) decode(meta *toml.MetaData, raw toml.Primitive) (reflect.Value, error) {
	value := reflect.New(k.typ)
	if k.isTable() || meta.PrimitiveDecode(raw, value.Interface()) != nil {
		return reflect.Value{}, k.wrongType()
	}
	return k.check(value.Elem())
}

// parse reads a value as it is typed after a command or into a variable: a
// list is TOML's ["a", "b"] or, for arguments, the words of a shell.
func (k Key) parse(typed string) (reflect.Value, error) {
	var value any
	var err error
	switch kind := k.typ.Kind(); {
	case kind == reflect.String:
		value = typed
	case kind == reflect.Bool:
		value, err = strconv.ParseBool(typed)
	case kind == reflect.Int:
		value, err = strconv.Atoi(typed)
	case strings.HasSuffix(k.Name, "Args") && !strings.HasPrefix(typed, "["):
		value, err = shellquote.Split(typed)
	default:
		var holder struct{ List []string }
		_, err = toml.Decode("List = "+typed, &holder)
		value = holder.List
	}
	if err != nil {
		return reflect.Value{}, k.wrongType()
	}
	return k.check(reflect.ValueOf(value).Convert(k.typ))
}

func (k Key) check(value reflect.Value) (reflect.Value, error) {
	if value.Kind() == reflect.Int && value.Int() < 0 {
		return value, k.wrongType()
	}
	choices := k.Choices()
	if len(choices) == 0 {
		return value, nil
	}
	if choice := strings.ToLower(value.String()); slices.Contains(choices, choice) {
		return reflect.ValueOf(choice).Convert(k.typ), nil
	}
	return value, fmt.Errorf("%s must be one of %s, not %q", k.Name, strings.Join(choices, ", "), value.String())
}

func (k Key) wrongType() error {
	wanted := "a table"
	switch k.typ.Kind() {
	case reflect.String:
		wanted = "a string in quotes"
	case reflect.Bool:
		wanted = "true or false"
	case reflect.Int:
		wanted = "a whole number, 0 or more"
	case reflect.Slice:
		wanted = `a list of strings, such as ["a", "b"]`
	}
	return fmt.Errorf("%s must be %s", k.Name, wanted)
}
