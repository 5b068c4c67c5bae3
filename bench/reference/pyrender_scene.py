"""The same stage in pyrender, with its own default antialiasing."""

import numpy as np

from courtside_core.shapes import in_its_frame
from render_node.projection import FAR_M, NEAR_M
from render_node.surface import lit_surface

np.infty = np.inf  # noqa: NPY201 (pyrender predates NumPy 2)
import pyrender  # noqa: E402
from pyrender import texture  # noqa: E402

_OPTICAL_FROM_GL = np.diag([1.0, -1.0, -1.0, 1.0])


def stereo_frame(stage, views):
    """Returns a function that draws both views and reads them back. It makes its own context."""
    scene = pyrender.Scene(ambient_light=(0.7, 0.7, 0.7))
    for item, pose in stage.items:
        shape = in_its_frame(type(item)(item.name, item.shape, item.size, type(pose)(), item.paint))
        pixels = item.paint.picture() if item.paint.picture else None
        material = pyrender.MetallicRoughnessMaterial(
            baseColorFactor=(1.0, 1.0, 1.0, item.paint.opacity),
            baseColorTexture=None if pixels is None else _texture(pixels),
            alphaMode="BLEND" if item.paint.opacity < 1 else "OPAQUE",
        )
        places = shape.vertices[:, 6:8] * (1, -1) + (0, 1)
        parts = {"normals": shape.vertices[:, 3:6], "texcoord_0": places, "material": material}
        scene.add(
            _mesh(shape.vertices, shape.vertices[:, 8:], shape.triangles, **parts),
            pose=pose.matrix(),
        )
    for cloud, pose in stage.clouds.values():
        points, indices = lit_surface(cloud)
        colours = points.view(np.uint8)[:, 14:11:-1] / 255
        scene.add(_mesh(points, colours, indices.reshape(-1, 3)), pose=pose.matrix())
    scene.add(pyrender.DirectionalLight(intensity=1.0))
    cameras = [
        scene.add(
            pyrender.IntrinsicsCamera(*view.lens[2:], NEAR_M, FAR_M),
            pose=view.arena_from_optical.matrix() @ _OPTICAL_FROM_GL,
        )
        for view in views
    ]
    renderer = pyrender.OffscreenRenderer(*views[0].lens[:2])

    def draw():
        for camera in cameras:
            scene.main_camera_node = camera
            pixels, _ = renderer.render(scene)
        return pixels

    return draw


def _mesh(points, colours, triangles, **parts):
    primitive = pyrender.Primitive(points[:, :3], color_0=colours, indices=triangles, **parts)
    return pyrender.Mesh([primitive])


def _texture(pixels):
    return texture.Texture(source=pixels, source_channels="RGBA"[: pixels.shape[2]])
