"""Writes small Tiled maps: 3 by 2 cells of 16 px."""

import base64
import gzip
import json
import sys
import zlib

import physics_homing as ph
from physics_homing.scenes import add_tiled_map

X, Y, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
HEAD = 'orientation="orthogonal" width="3" height="2"'
# Tile 1 is plain. Tile 2 collides only in a box of 4 by 2 px, near its top left corner.
TILESET = """<tileset {} name="t" tilewidth="16" tileheight="16" tilecount="2" columns="2">
<image source="absent.png" width="32" height="16"/>
<tile id="1"><objectgroup><object id="1" x="1" y="3" width="4" height="2"/></objectgroup></tile>
</tileset>"""


class Writer:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, body, head=HEAD, tileset=None):
        tileset = tileset or TILESET.format('firstgid="1"')
        text = f'<map version="1.0" {head} tilewidth="16" tileheight="16">{tileset}{body}</map>'
        return self.file("level.tmx", text)

    def json(self, *layers, **more):
        level = {"orientation": "orthogonal", "width": 3, "height": 2, "layers": layers}
        level |= {"tilewidth": 16, "tileheight": 16}
        level["tilesets"] = [{"firstgid": 1, "tilewidth": 16, "tileheight": 16}]
        return self.file("level.tmj", level | more)

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return path


def tiles(*gids, name="walls", more=""):
    data = ",".join(map(str, [*gids, 0, 0, 0, 0, 0, 0][:6]))
    head = f'name="{name}" width="3" height="2" {more}'
    return f'<layer {head}><data encoding="csv">{data}</data></layer>'


def objects(*things):
    inner = "".join(f'<object id="{n}" {each}</object>' for n, each in enumerate(things, 1))
    return f'<objectgroup name="walls">{inner}</objectgroup>'


def json_objects(*things):
    return {"type": "objectgroup", "name": "walls", "objects": things}


def packed(data, compression, pack=None):
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    packers = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstd.compress}
    text = base64.b64encode((pack or packers[compression])(data)).decode()
    data = f'<data encoding="base64" compression="{compression}">{text}</data>'
    return f'<layer name="walls" width="3" height="2">{data}</layer>'


def solids(path, layers="walls"):
    return add_tiled_map(ph.World(), path, layers)


def boxes(path, layers="walls"):
    return [tuple(round(edge, 6) for edge in shape.bb) for shape in solids(path, layers)]
