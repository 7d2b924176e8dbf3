package remedy

// State is where a compensation is. In some it waits, for a person or for its time; in the others
// one step is under way, and may have happened already.
type State string

const (
	Chosen          State = "chosen"
	FreezingStock   State = "freezing_stock"
	Moving          State = "moving"
	FreezingOrder   State = "freezing_order"
	FreezeFailed    State = "freeze_failed"
	Frozen          State = "frozen"
	Unwanted        State = "unwanted"
	FrozenUnwanted  State = "frozen_unwanted"
	Releasing       State = "releasing"
	Released        State = "released"
	Cancelling      State = "cancelling"
	CancelFailed    State = "cancel_failed"
	Replacing       State = "replacing"
	RemovingLines   State = "removing_lines"
	RemoveFailed    State = "remove_failed"
	ResumingStock   State = "resuming_stock"
	ResumingOrder   State = "resuming_order"
	ResumeFailed    State = "resume_failed"
	UnfreezingStock State = "unfreezing_stock"
	UnfreezingOrder State = "unfreezing_order"
	UnfreezeFailed  State = "unfreeze_failed"
	RefundDue       State = "refund_due"
	InDoubt         State = "in_doubt"
	Refunding       State = "refunding"
	RefundFailed    State = "refund_failed"
	IssuingCoupon   State = "issuing_coupon"
	CouponFailed    State = "coupon_failed"
	Ended           State = "ended"
)

// Trigger is what moves a compensation on.
type Trigger string

const (
	// The policy or a person allows the next step, and its time has come.
	begin Trigger = "begin"

	// A step's call has been answered, or left to a person.
	done         Trigger = "done"
	failed       Trigger = "failed"
	notShort     Trigger = "not short"
	moved        Trigger = "moved"
	partReleased Trigger = "part released"

	// The stock or the order's record has changed.
	spared    Trigger = "spared"
	withdrawn Trigger = "withdrawn"
	calledOff Trigger = "called off"
	doubted   Trigger = "doubted"

	// A person has decided.
	approved  Trigger = "approved"
	dismissed Trigger = "dismissed"
	replanned Trigger = "replanned"
	replaced  Trigger = "replaced"
)

// next is every transition. A trigger that a state does not list changes nothing.
var next = map[State]map[Trigger]State{
	Chosen:        {begin: FreezingStock, spared: Ended, dismissed: Ended, withdrawn: Unwanted},
	FreezingStock: {done: FreezingOrder, notShort: Ended, moved: Moving},
	Moving:        {done: Ended},
	FreezingOrder: {done: Frozen, failed: FreezeFailed, spared: UnfreezingStock, dismissed: UnfreezingStock},
	FreezeFailed:  {approved: FreezingOrder, replanned: Frozen, spared: UnfreezingStock, dismissed: UnfreezingStock, withdrawn: FrozenUnwanted},
	Frozen:        {begin: Releasing, spared: UnfreezingStock, dismissed: UnfreezingStock, withdrawn: FrozenUnwanted},

	Unwanted:       {begin: Releasing, spared: Ended, calledOff: Ended, dismissed: Ended},
	FrozenUnwanted: {begin: Releasing, spared: UnfreezingStock, dismissed: UnfreezingStock},
	Releasing:      {done: Released, partReleased: RemovingLines, notShort: UnfreezingStock},

	Released:     {begin: Cancelling, replaced: Replacing, withdrawn: Ended, calledOff: Ended, dismissed: Ended},
	Cancelling:   {done: RefundDue, failed: CancelFailed, dismissed: Ended},
	CancelFailed: {approved: Cancelling, replanned: Released, replaced: Replacing, dismissed: Ended},
	Replacing:    {approved: Ended, replanned: Released, dismissed: Ended},

	RemovingLines: {done: ResumingStock, failed: RemoveFailed},
	RemoveFailed:  {approved: RemovingLines, dismissed: UnfreezingStock},
	ResumingStock: {done: ResumingOrder},
	ResumingOrder: {done: RefundDue, failed: ResumeFailed},
	ResumeFailed:  {approved: ResumingOrder, dismissed: Ended},

	RefundDue:     {begin: Refunding, doubted: InDoubt, replaced: Replacing, withdrawn: Ended, dismissed: Ended},
	InDoubt:       {approved: RefundDue, replaced: Replacing, withdrawn: Ended, dismissed: Ended},
	Refunding:     {done: IssuingCoupon, failed: RefundFailed},
	RefundFailed:  {approved: Refunding, done: IssuingCoupon, dismissed: Ended},
	IssuingCoupon: {done: Ended, failed: CouponFailed},
	CouponFailed:  {approved: IssuingCoupon, dismissed: Ended},

	UnfreezingStock: {done: UnfreezingOrder, dismissed: UnfreezingStock},
	UnfreezingOrder: {done: Ended, failed: UnfreezeFailed, dismissed: UnfreezingOrder},
	UnfreezeFailed:  {approved: UnfreezingOrder, dismissed: Ended},
}

// Step is one call to inventory or to the order system.
type Step string

const (
	FreezeStock   Step = "freeze_stock"
	FreezeOrder   Step = "freeze_order"
	ReleaseStock  Step = "release_stock"
	CancelOrder   Step = "cancel_order"
	RemoveLines   Step = "remove_lines"
	PayRefund     Step = "refund"
	GiveCoupon    Step = "coupon"
	UnfreezeStock Step = "unfreeze_stock"
	UnfreezeOrder Step = "unfreeze_order"
)

// underWay is the step of each state that has one.
var underWay = map[State]Step{
	FreezingStock: FreezeStock, FreezingOrder: FreezeOrder, Releasing: ReleaseStock, Cancelling: CancelOrder, RemovingLines: RemoveLines,
	Moving: UnfreezeStock, UnfreezingStock: UnfreezeStock, ResumingStock: UnfreezeStock, UnfreezingOrder: UnfreezeOrder, ResumingOrder: UnfreezeOrder,
	Refunding: PayRefund, IssuingCoupon: GiveCoupon,
}

// gates has the level that must allow a state to be left by begin.
var gates = map[State]Level{Chosen: freezes, Unwanted: repairs, FrozenUnwanted: repairs, Frozen: refunds, Released: refunds, RefundDue: refunds}

func (s State) takes(trigger Trigger) bool { return next[s][trigger] != "" }

// UnderWay is the step whose outcome is not known yet, if there is one.
func (s State) UnderWay() Step { return underWay[s] }

// hasFailed reports whether a step waits for a person to have it tried again.
func (s State) hasFailed() bool { return next[s][approved].UnderWay() != "" }

// Outside reports whether the order system takes the step.
func (s Step) Outside() bool { return s != FreezeStock && s != ReleaseStock && s != UnfreezeStock }

// TakesTurn reports whether the step waits its turn among the few that run at once. Freezes do not.
func (s Step) TakesTurn() bool {
	return s == ReleaseStock || s == CancelOrder || s == RemoveLines || s == PayRefund || s == GiveCoupon
}
