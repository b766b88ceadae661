"""Run by Blender, with the path of brisance after `--`.

Models a prop and a car, exports each to GLB and FBX, has brisance inspect and bake them, and reads
the baked files back.
"""

import json
import os
import subprocess
import sys
import tempfile

import bpy
import numpy

# Blender 3.4's importer uses a name that NumPy 1.24 removed.
numpy.bool = bool

BRISANCE = sys.argv[sys.argv.index("--") + 1]


def brisance(*words):
    return json.loads(subprocess.check_output([BRISANCE, *words, "--json"]))


def near(a, b):
    return all(abs(x - y) < 0.01 for x, y in zip(a, b, strict=False))


def image(name, color, is_data):
    made = bpy.data.images.new(name, 4, 4, is_data=is_data)
    made.pixels = color * 16
    made.filepath_raw = os.path.abspath(name + ".png")
    made.file_format = "PNG"
    made.save()
    return made


def shader_of(material):
    return next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")


def material(name, **inputs):
    made = bpy.data.materials.new(name)
    made.use_nodes = True
    for key, value in inputs.items():
        shader_of(made).inputs[key.replace("_", " ")].default_value = value
    return made


def wood():
    made = material("Wood")
    tree, inputs = made.node_tree, shader_of(made).inputs
    bumps = tree.nodes.new("ShaderNodeNormalMap")
    tree.links.new(bumps.outputs[0], inputs["Normal"])
    for name, color, socket in [
        ("grain", [0.8, 0.6, 0.2, 1], inputs["Base Color"]),
        ("bumps", [0.5, 0.5, 1, 1], bumps.inputs["Color"]),
        ("polish", [0.4, 0.4, 0.4, 1], inputs["Roughness"]),
    ]:
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = image(name, color, name != "grain")
        tree.links.new(texture.outputs[0], socket)
    return made


def box(name, centre, half, look, **properties):
    bpy.ops.mesh.primitive_cube_add(location=centre, scale=half)
    return finish(name, look, properties)


def finish(name, look, properties):
    made = bpy.context.object
    made.name = name
    made.data.materials.append(look)
    for key, value in properties.items():
        made[key] = value
    return made


def steel():
    return material("Steel", Base_Color=(0.3, 0.3, 0.4, 1), Metallic=1, Roughness=0.3)


def model_prop():
    box("main", (0, 0, 1), (0.5, 0.1, 0.4), wood(), mass=12.0)
    box("pole", (0, 0, 0.25), (0.05, 0.05, 0.25), steel(), entity=1)


def model_car():
    paint = steel()
    glass = material("Glass", Alpha=0.3, Roughness=0.1)
    glass.blend_method = "BLEND"
    box("Body", (0, 0, 0.6), (0.9, 2, 0.3), wood())
    box("Hood", (0, -1.3, 0.93), (0.7, 0.6, 0.03), paint, mass=15.0)
    box("Windshield", (0, -0.6, 1.15), (0.7, 0.02, 0.25), glass)
    box("Roof", (0, 0.1, 1.44), (0.7, 0.7, 0.02), paint)
    box("Headlight", (0.5, -2.1, 0.7), (0.1, 0.05, 0.1), material("Lamp", Emission=(1, 0.5, 0, 1)))
    for name, y in [("Front wheels", -1.3), ("Rear wheels", 1.3)]:
        pair = []
        for x in (-1.05, 1.05):
            bpy.ops.mesh.primitive_cylinder_add(
                vertices=12, radius=0.3, depth=0.2, location=(x, y, 0.3), rotation=(0, 1.5708, 0)
            )
            pair.append(finish(name, paint, {}))
        pair[0].select_set(True)
        bpy.ops.object.join()
        bpy.context.object.name = name


def check_reading(name, seen):
    nodes = {node["name"]: node for node in seen["nodes"]}
    assert seen["kind"] == {"prop": "prop", "car": "vehicle"}[name], seen
    assert not seen["warnings"], seen["warnings"]
    if name == "prop":
        assert nodes["pole"]["role"] == "entity", nodes
        assert near(seen["high"], (0.5, 1.4, 0.1)), seen["high"]
    else:
        assert nodes["Roof"]["role"] == "body", nodes
        assert float(nodes["Hood"]["properties"]["mass"]) == 15, nodes
        assert nodes["Front wheels"]["copies"] == nodes["Rear wheels"]["copies"] == 2, nodes


def check_baked(name, pieces):
    objects = bpy.context.scene.objects
    inputs = {each.name: shader_of(each).inputs for each in bpy.data.materials}
    assert len(objects) == pieces
    for socket in ("Base Color", "Normal", "Roughness"):
        assert inputs["Wood"][socket].is_linked, socket
    assert near(inputs["Wood inside"]["Base Color"].default_value, (0.604, 0.319, 0.033))
    assert near(inputs["Steel"]["Base Color"].default_value, (0.3, 0.3, 0.4))
    assert near([inputs["Steel"][key].default_value for key in ("Metallic", "Roughness")], (1, 0.3))
    if name == "prop":
        masses = [each["mass"] for each in objects if each.name.startswith("main_piece_")]
        assert near([sum(masses)], [12]), masses
    else:
        assert near(inputs["Lamp"]["Emission"].default_value, (1, 0.5, 0))
        assert near([inputs["Glass"]["Alpha"].default_value], [0.3])


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    for name, model in [("prop", model_prop), ("car", model_car)]:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        model()
        bpy.ops.export_scene.gltf(filepath=f"{name}.glb", export_extras=True)
        bpy.ops.export_scene.fbx(filepath=f"{name}.fbx", use_custom_props=True)
        for path in (f"{name}.glb", f"{name}.fbx"):
            check_reading(name, brisance("inspect", path))
            baked = brisance("fracture", path, "-o", "baked.glb")
            bpy.ops.wm.read_factory_settings(use_empty=True)
            bpy.ops.import_scene.gltf(filepath="baked.glb")
            check_baked(name, baked["pieces"])
