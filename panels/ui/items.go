package ui

// Items lists every item that passes the filter, on screen or not.
func (l *List[T]) Items() []T {
	var values []T
	for i := range l.shown {
		if l.at(i).Level == Item {
			values = append(values, l.at(i).Value)
		}
	}
	return values
}
