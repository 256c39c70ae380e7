"""Real pyserial, over a pseudo-terminal or a socket."""

import os

import pytest

import swarmfit as sf
from swarmfit.capture import Board, BoardError


def lines(template, count=8, step=100):
    return "".join(template.format(t=7000 + step * i, a=50 - i) for i in range(count)).encode()


def values(board, count):
    rows = []
    while len(rows) < count:
        rows += board.read()
    return [[float(cell) for cell in cells] for _, cells in rows]


def test_a_line_that_arrives_in_two_parts_is_one_row(cable):
    with Board(cable.play(b"1,2", 0.25, b"3,4\n", b"0,5,6\n")) as board:
        assert values(board, 2) == [[1, 23, 4], [0, 5, 6]]


def test_a_banner_and_stray_bytes_are_skipped_and_counted(cable):
    start = b"\x00\xff\xfe\r\nNose ready\r\nVersion: 2\r\nMQ2,MQ3\r\nWarming up...\r\n"
    with Board(cable.play(start, b"5,6\r\n7,8\r\n", b"\xf0\r\n9\r\n3,4\r\n")) as board:
        assert values(board, 3) == [[5, 6], [7, 8], [3, 4]]
        assert (board.sensors, board.bad_lines) == (("MQ2", "MQ3"), 6)


@pytest.mark.parametrize(
    ("top", "line"),
    [
        ("MQ2 MQ3\nWarming up...\n", "{a} 3\n"),
        ("MQ2,MQ3\n", "({a}, 3)\n"),
        ("# MQ2 MQ3\n", "{a} 3\n"),
        ("rst:0x1,boot:0x13\nMQ2,MQ3\nppm,ppm\n", "{a},3\n"),
        ('"MQ2";"MQ3"\n', "{a},5;3\n"),
        ("time,MQ2,MQ3\n", "10:00:01,{a},3\n"),
        ("10:00:00.5 -> MQ2,MQ3\n", "10:00:01.5 -> {a},3\n"),
        ("wait\n" * 400 + "MQ2,MQ3\n", "{a},3\n"),
    ],
    ids=range(8),
)
def test_a_board_is_headed_like_its_saved_log(cable, tmp_path, top, line):
    printed = top.encode() + lines(line)
    (tmp_path / "log.txt").write_bytes(printed)
    with Board(cable.play(printed), clock="none") as board:
        saved = sf.read_recordings(tmp_path)
        assert board.columns == saved.feature_names == ("MQ2", "MQ3")
        assert values(board, 8) == saved.X[0].tolist()


@pytest.mark.parametrize("mark", ", ")
def test_a_heading_need_not_name_the_time_of_day(cable, mark):
    printed = b"MQ2,MQ3\n" + lines("12:00:01,{a},3\n")
    with Board(cable.play(printed.replace(b",", mark.encode()))) as board:
        assert board.columns == ("MQ2", "MQ3")


def test_a_line_joined_midway_is_dropped(cable):
    with Board(cable.play(b"9,1\n8,1\n")) as board:
        cable.now += 0.3
        board.catch_up()
        cable.play(b"12,7\n512,7\n", after=0)
        assert values(board, 1) == [[512, 7]]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([], "it is silent"),
        ([b"1", 0.1] * 5, "no line end"),
        ([b"\xf8\x80x\n", 0.1] * 5, "are no readings.*115200 baud"),
        ([b"x" * 17_000], "over 16384 bytes with no line end"),
    ],
)
def test_a_port_without_readings_ends_with_the_cause(cable, script, cause):
    with pytest.raises(BoardError, match=cause):
        Board(cable.play(*script), timeout=0.4)


def test_a_missing_port(tmp_path):
    with pytest.raises(BoardError, match="no such port"):
        Board(tmp_path / "ttyACM0")


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_busy_port(cable):
    with Board(cable.play(lines("{a},1\n"))), pytest.raises(BoardError, match="another program"):
        Board(cable.port)


@pytest.mark.parametrize(
    ("data", "settings", "sensors", "clock"),
    [
        (lines("{t},{a},3\n"), {}, ("column 2", "column 3"), "column 1"),
        (lines("{t},{a}\n", step=100_000), {}, ("column 2",), "column 1"),
        (lines("{t},{a}\n", step=1), {}, ("column 2",), None),
        (lines("{t},{a}\n", step=7), {}, ("column 1", "column 2"), None),
        (lines("{t},{a}\n"), {"clock": "none"}, ("column 1", "column 2"), None),
        (lines("{a},{t}\n"), {"clock": "2"}, ("column 1",), "column 2"),
        (lines("{t} {a}\r"), {"names": ["ms", "MQ2"]}, ("MQ2",), "ms"),
        (b"Time (ms);MQ2\n" + lines("{t};{a}\n"), {}, ("MQ2",), "Time (ms)"),
        (lines("T:{a},millis:{t},id:4\n"), {}, ("T",), "millis"),
        (lines('{{"time":{t},"MQ2":{a}}}\n', step=0), {}, ("MQ2",), None),
        (lines("t:21.5,NO:{a},count:3,id:4\n"), {}, ("t", "NO", "count"), None),
        (lines("t:{t},h:{a},No:{t}\n"), {}, ("h",), "t"),
    ],
    ids=range(12),
)
def test_the_clock_is_told_from_the_sensors(cable, data, settings, sensors, clock):
    with Board(cable.play(data), **settings) as board:
        assert (board.sensors, board.clock, board.bad_lines) == (sensors, clock, 0)
        assert ("id" in board.left_out) == (b"id:" in data)
        if clock:
            assert board.read()[7][0] == pytest.approx(0.7)


def test_pairs_are_matched_by_name(cable):
    with Board(cable.play(b"a:1 b:2\nb:4 a:3\na:5 c:6\na:7 b:8\n")) as board:
        assert (values(board, 3), board.bad_lines) == ([[1, 2], [3, 4], [7, 8]], 1)


def test_a_number_in_another_unit_is_a_bad_line(cable):
    with Board(cable.play(b"R:950 kOhm\nR:980 kOhm\nR:1.02 MOhm\nR:990 kOhm\n")) as board:
        assert (values(board, 3), board.bad_lines) == ([[950], [980], [990]], 1)


def test_time_goes_on_after_the_board_resets(cable):
    with Board(cable.play(lines("ms:{t},a:{a}\n") * 2)) as board:
        assert [row[0] for row in board.read()] == pytest.approx([i / 10 for i in range(16)])
