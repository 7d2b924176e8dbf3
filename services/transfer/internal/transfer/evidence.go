package transfer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tallyport/tallyport/pkg/apierr"
	"github.com/tallyport/tallyport/pkg/country"
)

// Container is a sealed box.
type Container struct {
	Number string `json:"number"`
	Seal   string `json:"seal"`
}

// Documents are the evidence of departure and of customs release.
type Documents struct {
	ExportDeclaration  string `json:"export_declaration,omitzero"`
	BillOfLading       string `json:"bill_of_lading,omitzero"`
	MasterBillOfLading string `json:"master_bill_of_lading,omitzero"`
	AirWaybill         string `json:"air_waybill,omitzero"`
	ConsignmentNote    string `json:"consignment_note,omitzero"`
	TrackingNumber     string `json:"tracking_number,omitzero"`
	PortOfLoading      string `json:"port_of_loading,omitzero"`
	PortOfDischarge    string `json:"port_of_discharge,omitzero"`
	Release            string `json:"release_document,omitzero"`
	DutyReceipt        string `json:"duty_receipt,omitzero"`
	DutyExemption      string `json:"duty_exemption,omitzero"`
}

type document struct{ field, text string }

func (d Documents) named() []document {
	return []document{
		{"export_declaration", d.ExportDeclaration}, {"bill_of_lading", d.BillOfLading}, {"master_bill_of_lading", d.MasterBillOfLading},
		{"air_waybill", d.AirWaybill}, {"consignment_note", d.ConsignmentNote}, {"tracking_number", d.TrackingNumber},
		{"port_of_loading", d.PortOfLoading}, {"port_of_discharge", d.PortOfDischarge},
		{"release_document", d.Release}, {"duty_receipt", d.DutyReceipt}, {"duty_exemption", d.DutyExemption},
	}
}

var (
	containerForm = regexp.MustCompile(`^[A-Z]{3}[UJZ]\d{7}$`)
	waybillForm   = regexp.MustCompile(`^\d{11}$`)
	locodeForm    = regexp.MustCompile(`^([A-Z]{2}[A-Z2-9]{3})?$`)
	separators    = strings.NewReplacer(" ", "", "-", "")
)

// Compact is a container number, waybill or port code without the case and gaps that it is written with.
func Compact(code string) string { return strings.ToUpper(separators.Replace(code)) }

func checkContainers(containers []Container, needed bool) error {
	if needed && len(containers) == 0 {
		return apierr.Invalid("containers", "are needed by sea, each with its number and seal; for goods without one, say loose_cargo")
	}
	return cmp.Or(checkNumbers(containers), checkSeals(containers))
}

func checkSeals(containers []Container) error {
	unsealed := slices.IndexFunc(containers, func(c Container) bool { return c.Seal == "" })
	if unsealed >= 0 {
		return apierr.Invalid(fmt.Sprintf("containers[%d].seal", unsealed), "is needed")
	}
	return nil
}

func checkNumbers(containers []Container) error {
	for i, c := range containers {
		field := fmt.Sprintf("containers[%d].", i)
		switch {
		case !containerForm.MatchString(c.Number):
			return apierr.Invalid(field+"number", "%q must be three letters, then U, J or Z, then seven digits (ISO 6346)", c.Number)
		case c.Number[10] != containerCheckDigit(c.Number):
			return apierr.Invalid(field+"number", "%s has a wrong check digit: read it off the container again", c.Number)
		case slices.ContainsFunc(containers[:i], func(other Container) bool { return other.Number == c.Number }):
			return apierr.Invalid(field+"number", "%s is given twice", c.Number)
		}
	}
	return nil
}

func containerCheckDigit(number string) byte {
	// A character's value is its place here: letters skip the multiples of 11.
	const values = "0123456789A.BCDEFGHIJK.LMNOPQRSTU.VWXYZ"
	sum := 0
	for i := range 10 {
		sum += strings.IndexByte(values, number[i]) << i
	}
	return '0' + byte(sum%11%10)
}

// validWaybill checks the digit that follows the airline's prefix and the serial.
func validWaybill(waybill string) bool {
	digits := Compact(waybill)
	if !waybillForm.MatchString(digits) {
		return false
	}
	serial, _ := strconv.Atoi(digits[3:10]) // they are digits
	return digits[10] == '0'+byte(serial%7)
}

// transportDocument is the one that the mode's carrier issues.
func (d Documents) transportDocument(mode Mode) (needed document, by string) {
	switch mode {
	case Ocean:
		return document{"bill_of_lading", d.BillOfLading}, "sea"
	case Air:
		return document{"air_waybill", d.AirWaybill}, "air"
	case Express:
		return document{"tracking_number", d.TrackingNumber}, "express"
	default:
		return document{"consignment_note", d.ConsignmentNote}, string(mode)
	}
}

func (d Documents) checkDeparture(t Terms) error {
	transport, by := d.transportDocument(t.Mode)
	switch {
	case t.CrossBorder && d.ExportDeclaration == "":
		return apierr.Invalid("export_declaration", "is needed before goods leave the country")
	case t.Bonded.Origin && d.ExportDeclaration == "":
		return apierr.Invalid("export_declaration", "is needed before goods leave the bonded warehouse %s", t.Origin)
	case transport.text == "":
		return apierr.Invalid(transport.field, "is needed by %s", by)
	default:
		return d.checkForm()
	}
}

// checkForm checks those documents that have one.
func (d Documents) checkForm() error {
	if d.AirWaybill != "" && !validWaybill(d.AirWaybill) {
		return apierr.Invalid("air_waybill", "%q must be the master waybill: 11 digits with a right check digit, such as 176-12345675", d.AirWaybill)
	}
	return cmp.Or(checkPort("port_of_loading", d.PortOfLoading), checkPort("port_of_discharge", d.PortOfDischarge))
}

// checkPort takes a UN/LOCODE, or nothing.
func checkPort(field, port string) error {
	const internationalWaters = "XZ"
	if !locodeForm.MatchString(port) {
		return apierr.Invalid(field, "%q must be a UN/LOCODE: two letters for the country and three for the place, such as CNSZX", port)
	}
	if port == "" || port[:2] == internationalWaters {
		return nil
	}
	if err := country.Check(port[:2]); err != nil {
		return apierr.Invalid(field, "in %s, %v", port, err)
	}
	return nil
}

func (d Documents) checkRelease(t Terms) error {
	switch {
	case t.CrossBorder && d.Release == "":
		return apierr.Invalid("release_document", "is needed, to show that customs has released the goods")
	case t.CrossBorder && d.DutyReceipt == "" && d.DutyExemption == "":
		return apierr.Invalid("duty_receipt", "is needed, or a duty_exemption that says why none is owed")
	case t.Bonded.Destination && d.Release == "":
		return apierr.Invalid("release_document", "is needed before goods enter the bonded warehouse %s", t.Destination)
	default:
		return nil
	}
}

// checkReturn asks nothing of goods that were turned back before they were declared out.
func (d Documents) checkReturn(h Head) error {
	if h.Bonded.Origin && h.Documents.ExportDeclaration != "" && d.Release == "" {
		return apierr.Invalid("release_document", "is needed before goods enter the bonded warehouse %s again", h.Origin)
	}
	return nil
}

// note puts the command's evidence and reason in words.
func (c Command) note() string {
	var parts []string
	for _, container := range c.Containers {
		parts = append(parts, strings.TrimSuffix("container "+container.Number+" sealed "+container.Seal, " sealed "))
	}
	for _, d := range c.Documents.named() {
		if d.text != "" {
			parts = append(parts, strings.ReplaceAll(d.field, "_", " ")+" "+d.text)
		}
	}
	if !c.ETA.IsZero() {
		parts = append(parts, "ETA "+c.ETA.UTC().Format(time.RFC3339))
	}
	if c.Step == RecordScans {
		parts = append(parts, fmt.Sprint("scans: ", len(c.Cartons)))
	} else if len(c.Counts) > 0 {
		parts = append(parts, fmt.Sprint("lines: ", len(c.Counts)))
	}
	if v := c.Verdict; v.SKU != "" {
		units := "all"
		if v.Quantity > 0 {
			units = fmt.Sprint(v.Quantity)
		}
		parts = append(parts, strings.Join(strings.Fields(fmt.Sprint(strings.ReplaceAll(string(v.Resolution), "_", " "), " ", units, " ", v.Kind, " ", v.SKU)), " "))
	}
	if c.Reason != "" {
		parts = append(parts, c.Reason)
	}
	return strings.Join(parts, "; ")
}
