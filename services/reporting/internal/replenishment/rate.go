package replenishment

// Rate is the units that were sold on some days in stock.
type Rate struct {
	Sold int64
	Days int
	// From and Until are the first and the last of those days.
	From, Until Day
}

// Daily is 0 for a shelf that was never in stock.
func (r Rate) Daily() float64 {
	if r.Days == 0 {
		return 0
	}
	return float64(r.Sold) / float64(r.Days)
}

// FewDays reports whether the rate rests on too few days to be trusted.
func (r Rate) FewDays() bool { return r.Days > 0 && r.Days < fewDays }

// isTooThin reports whether the rate is too little to order months of stock by.
func (r Rate) isTooThin() bool { return r.Days > 0 && r.Days < tooFewDays }

// planned is the rate to order by. Sales of too few days are taken for those of a whole week, since
// an order that is too small can be topped up, and one that is too large cannot be undone.
func (r Rate) planned() Rate {
	if r.isTooThin() {
		r.Days = fewDays
	}
	return r
}

// over is what to plan for in some days.
func (r Rate) over(days int) int64 { return r.planned().ifItGoesOn(days) }

// ifItGoesOn is what sells in some days, rounded up.
func (r Rate) ifItGoesOn(days int) int64 {
	if r.Days == 0 {
		return 0
	}
	return (times(r.Sold, int64(days)) + int64(r.Days) - 1) / int64(r.Days)
}

func times(a, b int64) int64 {
	if b > 0 && a > maxUnits/b {
		return maxUnits
	}
	return a * b
}

// rate is taken over the last window whole days in stock. So a shelf that has been empty for weeks
// keeps the rate that it had. Today has more to come, and counts only if it raises the rate already.
func (s *Shelf) rate(today Day, window int) Rate {
	var rate Rate
	days := s.calendar(today)
	for ago := 1; ago <= LookBack && rate.Days < window; ago++ {
		if !days[ago].inStock {
			continue
		}
		rate.Days++
		rate.From = today.Plus(-ago)
		rate.Until = max(rate.Until, rate.From)
	}
	rate.Sold = max(0, s.History.soldBetween(rate.From, rate.Until))

	soldToday := days[0].sold
	if float64(soldToday) > rate.Daily() {
		if rate.Days == 0 {
			rate.From = today
		}
		rate.Sold, rate.Days, rate.Until = rate.Sold+soldToday, rate.Days+1, today
	}
	return rate
}

// calendarDay is a day as the rate of sale sees it.
type calendarDay struct {
	sold    int64
	inStock bool
}

// calendar returns the days by how long ago they were. One was in stock if it began with units on sale, or had a sale.
//
// A shelf can also sell what its books lack: by pre-order, or before its first count. It was evidently
// on sale from the first such day to the last, and so the quiet days between them count too.
func (s *Shelf) calendar(today Day) (days [LookBack + 1]calendarDay) {
	onSale, next := s.onSale(), len(s.History)-1
	laterSaleAhead := -1
	for ago := range days {
		var received int64
		for ; next >= 0 && s.History[next].Day >= today.Plus(-ago); next-- {
			days[ago].sold += s.History[next].Sold
			received += s.History[next].Received
			onSale -= s.History[next].Change
		}
		days[ago].inStock = onSale > 0 || days[ago].sold > 0
		switch {
		case onSale <= 0 && days[ago].sold > max(0, received+onSale):
			for quiet := laterSaleAhead + 1; laterSaleAhead >= 0 && quiet < ago; quiet++ {
				days[quiet].inStock = true
			}
			laterSaleAhead = ago
		case days[ago].inStock:
			laterSaleAhead = -1
		}
	}
	return days
}
