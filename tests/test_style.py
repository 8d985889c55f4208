import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from matplotlib.image import imread

from ilmkit import style


def titled(title):
    figure, axes = style.figure(alt="A title", size=(2, 1))
    axes.set_title(title)
    return figure


def test_a_figure_shows_itself_on_white_with_its_alternative_text():
    data, metadata = titled("x")._repr_mimebundle_()
    assert set(data) == {"image/png", "text/plain"} and metadata["image/png"]["alt"] == "A title"
    pixels = imread(io.BytesIO(titled("x").png()))
    assert pixels.shape == (90, 180, 4) and pixels[0, 0].tolist() == [1, 1, 1, 1]


def test_plain_text_is_never_mathematics():
    assert titled(style.plain(r"$\frac{$")).png()
    assert titled(style.plain("$x$")).png() != titled("$x$").png()


def test_threads_draw_what_one_would():
    titles = [f"$x^{n}$" for n in range(8)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda title: titled(title).png(), titles))
    assert together == [titled(title).png() for title in titles]


def test_shades_go_from_dark_to_light():
    lightness = style.shades(6)[:, :3] @ [0.21, 0.72, 0.07]
    assert list(lightness) == sorted(set(lightness))


def test_drawing_changes_no_global_state():
    script = (
        "import sys, matplotlib; before = matplotlib.rcParams.copy()\n"
        "from ilmkit import style; style.figure(alt='')[0].png()\n"
        "assert dict.__eq__(before, matplotlib.rcParams) and 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_quick_picture_is_the_one_that_savefig_gives():
    saved = io.BytesIO()
    titled("x").savefig(saved, metadata={"Software": None})
    assert titled("x").png() == saved.getvalue()
