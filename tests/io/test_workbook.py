import openpyxl
import pytest

import swarmfit as sf

ROWS = [["Oils"], [], ["Oil", 900, 902.5, 905], ["olive", 0.5, 1e-7, 2], ["corn", "0.25", 3, 1]]


@pytest.fixture
def save(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "oils.xlsx")
        return tmp_path / "oils.xlsx"

    return save


def test_a_sheet_reads_like_text(save):
    data = sf.read_table(save(May=ROWS), "oil")
    assert data.X.tolist() == [[0.5, 1e-7, 2], [0.25, 3, 1]]
    assert (data.y.tolist(), data.axis.tolist()) == (["olive", "corn"], [900, 902.5, 905])


def test_several_sheets_need_a_choice(save):
    path = save(May=ROWS, June=ROWS[:-1])
    with pytest.raises(ValueError, match="set sheet to one of 'May', 'June'"):
        sf.read_table(path)
    assert len(sf.read_table(path, "Oil", sheet="june").X) == 1


def test_a_bad_cell_has_the_row_number_of_the_sheet(save):
    with pytest.raises(ValueError, match="row 7, column '900' is empty"):
        sf.read_table(save(May=[[], *ROWS, ["soy", None, 1, 2]]), "Oil")


def test_a_damaged_workbook(save):
    path = save(May=ROWS)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="not a complete workbook"):
        sf.read_table(path)
