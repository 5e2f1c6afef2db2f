package session

// FindingsByRow returns for each row the indexes of the findings that touch it, worst first.
// It is for a caller that goes through every row, for which a search of all findings each time would be quadratic.
func (s *Summary) FindingsByRow() map[int][]int {
	byRow := map[int][]int{}
	for index, f := range s.Findings {
		for i, row := range f.Rows {
			if i == 0 || row != f.Rows[i-1] {
				byRow[int(row)] = append(byRow[int(row)], index)
			}
		}
	}
	return byRow
}
