import codecs

import pytest

from courseapp.school.classes.spreadsheet import inert
from tests.school.classes.cohort import NAMES, enrol, fill, make_class, table


def test_the_files_are_marked_as_utf8_and_hold_every_name(instructor):
    classroom = make_class(instructor, 'Été "2" 春')
    fill(classroom, 12)

    roster, questions = (
        instructor.get(f"/classes/{classroom.token}/{name}.csv") for name in ("roster", "questions")
    )

    for response in (roster, questions):
        assert response.content.startswith(codecs.BOM_UTF8)
        assert len({len(row) for row in table(response)}) == 1
    assert {row[0] for row in table(roster)[1:]} == set(NAMES[:12])
    assert "filename*=utf-8''%C3%A9t%C3%A9-2-%E6%98%A5-roster-" in roster["Content-Disposition"]
    assert all(row[-1].startswith("http://testserver/lessons/") for row in table(questions)[1:])


@pytest.mark.parametrize("file", ["roster", "gradebook", "gradebook-canvas"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_no_cell_starts_a_formula_under_any_list_separator(classroom, instructor, delimiter, file):
    formulas = ["=1+1", "+1", "-1+a", "@SUM(A1)", " =1", "\t=1", "\r=1", "＝1"]
    for name in [*formulas, "a;=1+1;", 'a;"=1+1";', 'a",=1+1,"', "a\n=1"]:
        enrol(classroom, name, student_id=name)

    rows = table(instructor.get(f"/classes/{classroom.token}/{file}.csv"), delimiter)

    assert len(rows) >= 13
    assert [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@＝"))] == []


@pytest.mark.parametrize("cell", ["Jin-woo O'Brien", "a = b", -0.25, 0, None])
def test_ordinary_cells_are_left_alone(cell):
    assert inert(cell) == cell
