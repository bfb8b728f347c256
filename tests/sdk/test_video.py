import av
import numpy as np
import pytest
from PIL import Image

from anygame_sdk.frame.passes import kind_color
from anygame_sdk.outputs import OutputError
from anygame_sdk.video import VideoError, open_pictures, write_pictures, writing


def flat(color, size=(32, 24)):
    return np.full((size[1], size[0], 3), color, np.uint8)


def write(path, pictures, times=None, **options):
    write_pictures(path, iter(pictures), times or [i / 30 for i in range(len(pictures))], **options)
    return path


def shown(path):
    """When each frame is shown, and the video's length."""
    with av.open(str(path)) as video:
        return [frame.time for frame in video.decode(video=0)], video.duration / av.time_base


@pytest.mark.parametrize("count", [1, 4, 31, 123, 124, 125])
def test_as_many_frames_come_out_as_went_in(tmp_path, count):
    pictures = open_pictures(write(tmp_path / "a.mp4", [flat(2 * i) for i in range(count)]))
    assert [picture.mean() for picture in pictures] == pytest.approx(range(0, 2 * count, 2), abs=2)
    assert pictures[0].mean() < 2  # backwards works too
    assert shown(tmp_path / "a.mp4")[1] == pytest.approx(count / 30 if count > 1 else 1 / 60, abs=1e-3)


def test_uneven_and_equal_times_are_kept(tmp_path):
    times = [5.0, 5.016, 5.016, 5.016, 5.05, 8.0, 8.001]
    starts, length = shown(write(tmp_path / "a.mp4", [flat(30 * i) for i in range(7)], times))
    assert starts == pytest.approx([time - 5 for time in times], abs=1e-4)
    assert length == pytest.approx(3.001 * 7 / 6, abs=1e-3)
    assert len(shown(write(tmp_path / "b.mp4", [flat(0)] * 3, [0.0] * 3))[0]) == 3


def test_browsers_can_play_it_and_hues_survive(tmp_path):
    colors = [kind_color(index) for index in range(9)]
    path = write(tmp_path / "A.MP4", [flat(color) for color in colors], metadata={"comment": "é"})
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")
    with av.open(str(path)) as video:
        codec = video.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, video.metadata["comment"]) == ("h264", "yuv420p", "é")
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
        lumas = [frame.to_ndarray()[:24].mean() for frame in video.decode(video=0)]
    assert lumas == pytest.approx(16 + np.array(colors) @ (0.2126, 0.7152, 0.0722) * 219 / 255, abs=1.5)
    assert np.abs(np.array([p[12, 16] for p in open_pictures(path)], int) - colors).max() <= 4


@pytest.mark.parametrize("size", [(1, 1), (33, 24), (35, 17)])
def test_odd_sizes_read_back_as_they_were(tmp_path, size):
    assert open_pictures(write(tmp_path / "a.mp4", [flat(99, size)]))[0].shape == flat(0, size).shape


@pytest.mark.parametrize("name", ["a.mp4", "frames"])
@pytest.mark.parametrize("size", [(32, 24), (33, 17), (64, 24)])
def test_one_reused_bgrx_buffer_gives_what_rgb_pictures_give(tmp_path, name, size):
    pictures = np.random.default_rng(0).integers(0, 256, (12, size[1], size[0], 3), np.uint8)
    buffer = np.zeros((size[1], size[0] + 3, 4), np.uint8)[:, :-3]  # rows are padded, as a surface's may be

    def refilled():
        for picture in pictures:
            buffer[..., :3] = picture[..., ::-1]
            yield buffer

    options = {"size": (min(size[0], 33), size[1]), "metadata": {"note": "墨"}}
    write_pictures(tmp_path / name, refilled(), range(12), bgrx=True, **options)
    write_pictures(tmp_path / f"rgb-{name}", pictures, range(12), **options)
    written = open_pictures(tmp_path / name)
    assert np.array_equal(written[:], open_pictures(tmp_path / f"rgb-{name}")[:])
    assert set(written.tagged("note")) == {"墨"}


@pytest.mark.parametrize("height", [2, 50, 128])
def test_converting_only_changed_rows_gives_the_file_that_whole_pictures_give(tmp_path, height):
    random, times = np.random.default_rng(0), [number / 30 for number in range(50)]
    pictures = [random.integers(0, 256, (height, 64, 3), np.uint8)]
    for number in range(1, len(times)):
        pictures.append(pictures[-1].copy())
        pictures[-1][random.choice(height, height if number == 12 else number % 3), : number + 9] ^= 0x95
    write_pictures(tmp_path / "rows.mp4", pictures, times)
    with writing.video_encoder(tmp_path / "whole.mp4", times, (64, height)) as encode:
        for picture in pictures:
            encode(writing.to_yuv(av.video.reformatter.VideoReformatter(), writing.as_video_frame(picture)))
    assert (tmp_path / "rows.mp4").read_bytes() == (tmp_path / "whole.mp4").read_bytes()


def test_a_picture_of_another_size_is_letterboxed(tmp_path):
    pictures = [flat(200, (64, 32)), flat(200, (16, 16)), flat(200, (4000, 1))]
    second = open_pictures(write(tmp_path / "a.mp4", pictures))[1]
    assert second[:, :14].max() < 9
    assert second[:, 18:46].min() > 190


@pytest.mark.parametrize("name", ["old.mp4", "new.mp4", "old", "new"])
def test_a_failure_changes_nothing_on_disk(tmp_path, name):
    def interrupted():
        yield flat(1)
        raise KeyboardInterrupt

    def files():
        return {file: file.is_file() and file.read_bytes() for file in tmp_path.rglob("*")}

    write(tmp_path / "old.mp4", [flat(9)])
    write(tmp_path / "old", [flat(9)])
    before = files()
    with pytest.raises(KeyboardInterrupt):
        write_pictures(tmp_path / name, interrupted(), [0, 1])
    for count in (1, 3):
        with pytest.raises(OutputError, match="2 frame times"):
            write_pictures(tmp_path / name, [flat(1)] * count, [0, 1])
    assert files() == before


def test_a_folder_loses_its_stale_frames_and_nothing_else(tmp_path):
    write(tmp_path, [flat(1)] * 5)
    Image.fromarray(flat(0)).save(tmp_path / "cover.png")
    write(tmp_path, [flat(7), flat(8)])
    assert sorted(file.name for file in tmp_path.iterdir()) == ["000000.png", "000001.png", "cover.png"]
    assert [picture.mean() for picture in open_pictures(tmp_path)] == [7, 8]


def test_an_input_is_never_overwritten(tmp_path):
    path = write(tmp_path / "a.mp4", [flat(1)])
    with pytest.raises(OutputError, match="also an input"):
        write_pictures(path, open_pictures(path), [0])


def test_other_formats_are_refused_by_name(tmp_path):
    with pytest.raises(OutputError, match=r"\.mp4"):
        write(tmp_path / "a.gif", [flat(1)])


def test_numbered_files_are_read_in_natural_order_whatever_their_mode(tmp_path):
    Image.new("L", (4, 4), 10).save(tmp_path / "Shot 10.PNG")
    Image.new("RGBA", (4, 4), (2, 2, 2, 255)).save(tmp_path / "shot 2.png")
    Image.fromarray(np.full((4, 4), 3 << 8, np.uint16)).save(tmp_path / "shot 3.png")
    (tmp_path / "._shot 2.png").write_bytes(b"resource fork")
    assert [picture[0, 0].tolist() for picture in open_pictures(tmp_path)] == [[2] * 3, [3] * 3, [10] * 3]


def test_unreadable_input_is_named(tmp_path):
    with pytest.raises(VideoError, match="holds no"):
        open_pictures(tmp_path)
    (tmp_path / "1.png").write_text("words")
    (tmp_path / "empty.mp4").touch()
    for name in ("1.png", "empty.mp4", "missing.mp4"):
        with pytest.raises(VideoError, match=name):
            open_pictures(tmp_path / name)
    with pytest.raises(VideoError, match=r"1\.png is not a readable picture"):
        open_pictures(tmp_path)[0]
