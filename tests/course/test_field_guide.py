from courseapp.course.field_guide import Wording
from courseapp.wire.rules.rule import Template


def test_an_index_is_shown_as_a_letter_however_it_is_worked_out():
    wording = Wording(Template("messages.{next}.content.{j}", verbatim=True), [])
    assert wording.html == "messages.<var>n</var>.content.<var>j</var>"
