// Package retail reads the Online Retail data set (Daqing Chen, UCI Machine Learning Repository,
// doi:10.24432/C5BW33, CC BY 4.0). It shares no code with the product, so tests can judge by it.
package retail

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Pattern finds the data set's files among the public data.
const Pattern = "online-retail/*.csv"

// Order is an invoice: units by upper-cased stock code.
type Order struct {
	ID    string
	Units map[string]int64
}

// Read returns the orders in the files, in order, and the number of rows with a quantity below 1.
func Read(files []string) (orders []Order, skipped int, err error) {
	positions := map[string]int{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, 0, err
		}
		rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
		if err != nil {
			return nil, 0, fmt.Errorf("%s: %w", file, err)
		}
		for _, row := range rows[1:] {
			id, code := row[0], strings.ToUpper(strings.TrimSpace(row[1]))
			quantity, err := strconv.ParseInt(row[3], 10, 64)
			if err != nil {
				return nil, 0, fmt.Errorf("%s: %w", file, err)
			}
			if quantity < 1 {
				skipped++
				continue
			}
			if _, seen := positions[id]; !seen {
				positions[id], orders = len(orders), append(orders, Order{ID: id, Units: map[string]int64{}})
			}
			orders[positions[id]].Units[code] += quantity
		}
	}
	return orders, skipped, nil
}
