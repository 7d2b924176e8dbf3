// Package costing values the ledger by the moving average of each SKU and warehouse.
//
// A value depends only on what happened and when, never on when it was reported. So whatever is
// learnt late, the remedy is the same: replay the SKU from before it.
//
//  1. A [Replay] takes one SKU's entries from a [Checkpoint] on, and gives its postings and its
//     parts of documents. [Book] then keeps the postings out of closed months.
//  2. A document's parts add up to its lines. [SpreadCharges] gives each line of a transfer or
//     purchase order its [Share], and [ShareAssembly] each line that packing or unpacking made.
//  3. A SKU whose share has changed is replayed from its first part of that document.
//
// The steps are repeated until no share changes. A share depends only on what happened before it, so
// that takes one pass for each transfer or kit that the same goods have been through.
//
// A new entry calls for a replay from its time, a new price from the SKU's first part of that order,
// and a new opening cost from the beginning.
package costing

// Version must rise with each change that would value the same facts differently, or that changes
// the stored form of a Checkpoint. A copy that an older version made is then built again.
const Version = 1
