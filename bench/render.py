"""A stereo frame of the whole scene, against one textured pass and the opponent's triangles."""

import os
import subprocess
import sys
import time

import numpy as np

import render_node  # noqa: F401 (it chooses PyOpenGL's platform)

from OpenGL import GL  # isort: skip
from OpenGL.GL import shaders  # isort: skip

from bench.reference.rally import mid_rally, wall
from render_node.gl import Canvas, Mesh, Program, renderer_name
from render_node.offscreen import open_offscreen_context
from render_node.staging import Staging
from render_node.stereo import LEFT, RIGHT, Target
from render_node.studio import Studio, views_of
from render_node.surface import lit_surface

ROUNDS = 200
_COVER = """#version 330 core
out vec2 at;
void main() {
    at = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
    gl_Position = vec4(2.0 * at - 1.0, 0.9999, 1.0);
}"""
_PICTURE = """#version 330 core
uniform sampler2D picture;
in vec2 at;
out vec4 pixel;
void main() { pixel = texture(picture, at); }"""


def run(data):
    open_offscreen_context()
    game, news = mid_rally()
    staging, display = Staging(game, 1), wall(1024, 768)
    stage = staging.stage(news.now_ns, news, display)
    plain, triangles = floor(stage, display)
    times_ms = interleaved_ms({"medium": ours(staging, news, display, "medium"), "floor": plain})
    others = {
        "new cloud": ours(staging, news, display, "medium", new_clouds=True),
        "low": ours(staging, news, display, "low"),
        "high": ours(staging, news, display, "high"),
        "full HD": ours(staging, news, wall(1920, 1080), "medium", read_back=False),
    }
    for name, frame in others.items():
        times_ms |= interleaved_ms({name: frame}, rounds=20)
    result = {
        "ours": times_ms["medium"],
        "baseline": times_ms["floor"],
        "ratio": times_ms["medium"] / times_ms["floor"],
        "unit": "ms for 2 x 1024 x 768, read back, at the quality medium",
        "target": "ratio <= 1.25",
        "renderer": renderer_name(),
        "opponent's triangles": triangles,
        "with a new cloud each frame, ms": times_ms["new cloud"],
        "low, ms": times_ms["low"],
        "high, ms": times_ms["high"],
        "2 x 1920 x 1080, frames a second": 1000 / times_ms["full HD"],
        "Python, ms": python_ms(),
    }
    from bench.reference.pyrender_scene import stereo_frame  # its context replaces ours

    theirs = stereo_frame(stage, views_of(stage, display, "front")[:2])
    return result | {"pyrender, ms": interleaved_ms({"": theirs}, rounds=8)[""]}


def ours(staging, news, display, level, *, read_back=True, new_clouds=False):
    """Everything that the node does for a frame. As in the floor, the cloud is already loaded."""
    studio, person = Studio(staging), news.people[2]
    both = Target.of(Canvas((2 * display.front.pixels[0], display.front.pixels[1])))

    def draw():
        latest = (
            news._replace(people={2: person._replace(cloud=person.cloud[:])})
            if new_clouds
            else news
        )
        stage = staging.stage(news.now_ns + 20_000_000, latest, display)
        if read_back:
            return studio.photograph(stage, display, [LEFT, RIGHT], level)
        studio.draw(stage, display, "front", both, "side_by_side", level)
        return GL.glFinish()

    return draw


def floor(stage, display):
    """The least that any renderer must do, done plainly: each eye is drawn and then read."""
    ((cloud, pose),) = stage.clouds.values()
    person = Mesh(3, ends_with_colour=True).fill(*lit_surface(cloud))
    canvas, colours = Canvas(display.front.pixels), Program("surface")
    cover = shaders.compileProgram(
        shaders.compileShader(_COVER, GL.GL_VERTEX_SHADER),
        shaders.compileShader(_PICTURE, GL.GL_FRAGMENT_SHADER),
    )
    texture, pixels = GL.glGenTextures(1), np.random.default_rng(0).bytes(4 * 512 * 512)
    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    GL.glTexImage2D(
        GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, 512, 512, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels
    )
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
    views = views_of(stage, display, "front")[:2]
    matrices = [(view.clip_from_arena() @ pose.matrix()).astype(np.float32) for view in views]

    def eye(matrix):
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, canvas.id)
        GL.glViewport(0, 0, *canvas.size)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        GL.glUseProgram(colours.id)
        GL.glUniformMatrix4fv(colours["clip_from_cloud"], 1, True, matrix)
        person.draw()
        GL.glUseProgram(cover)
        GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
        return canvas.read()

    return lambda: [eye(matrix) for matrix in matrices], person.count // 3


def interleaved_ms(frames, rounds=ROUNDS):
    times_s = {name: [] for name in frames}
    for _ in range(rounds + 2):
        for name, draw in frames.items():
            began_s = time.perf_counter()
            draw()
            times_s[name].append(time.perf_counter() - began_s)
    return {name: 1000 * np.median(each[2:]) for name, each in times_s.items()}


def python_ms():
    """A frame between two clouds, in a process whose Mesa driver draws nothing."""
    environment = os.environ | {"GALLIUM_NOOP": "1"}
    command = [sys.executable, "-m", "bench.render"]
    return float(subprocess.check_output(command, env=environment, timeout=300))


if __name__ == "__main__":
    open_offscreen_context()
    game, news = mid_rally()
    frame = ours(Staging(game, 1), news, wall(1024, 768), "medium", read_back=False)
    print(interleaved_ms({"": frame}, rounds=500)[""])
