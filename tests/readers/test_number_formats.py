import pytest

from entails.readers import read_file


@pytest.mark.parametrize(
    ("value", "code", "read"),
    [
        (0.25, "0%", "25%"),
        (0.0725, "0.0%;[Red]-0.0%", "7.25%"),
        (1, "0.00%", "100%"),
        (25, '0"%"', "25%"),
        (1200.5, '"$"#,##0.00', "$1200.5"),
        (9, "#,##0.00\\ [$€-407]", "€9"),
        (9, "[$-409]0.00", "9"),
        (9, "[$CHF-807]\\ #,##0.00", "CHF 9"),
        (5.25, '0" kg"', "5.25 kg"),
        (4.5, '$0.0"m"', "$4.5m"),
        (-4500000, '"£"0.0,,"m";("£"0.0,,"m")', "-£4.5m"),
        (48200000, "#,##0,", "48200 thousand"),
        (500, '[>=1000000]0.0,,"M";0', "500"),
        (-7, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$7"),
        (2134, "00000", "02134"),
        (5551234, "000\\-0000", "5551234"),
        (25.5, "0.00E+00", "25.5"),
        ("n/a", "0%", "n/a"),
    ],
)
def test_a_number_is_read_with_its_sign(write, shown, value, code, read):
    import openpyxl

    book = openpyxl.Workbook()
    sheet = book.create_sheet("Plans")
    sheet["B2"], sheet["C2"], sheet["D2"], sheet["B3"], sheet["C3"], sheet["D3"] = (
        "Plan",
        "Rate",
        "Seats",
        "Team",
        value,
        5,
    )
    sheet["C3"].number_format = code
    book.save(path := write("a.xlsx", b""))
    assert shown(read_file(path)[0])[-1].rstrip(".") == f"Plan: Team; Rate: {read}; Seats: 5"
