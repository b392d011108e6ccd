"""Write a YAML file again in another layout, with the same meaning."""

import json

from wflint.source.nodes import Mapping, Scalar

LAYOUTS = ("flow", "reversed", "comments", "anchors")


def reformatted(root, layout):
    """Every layout also double-quotes all text."""
    anchors, used = {}, set()

    def scalar(node, may_alias):
        text = json.dumps(node.text, ensure_ascii=False) if isinstance(node.value, str) else node.text or "null"
        if layout != "anchors" or not may_alias:
            return text
        if text in anchors:
            used.add(anchors[text])
            return f"*{anchors[text]} "
        anchors[text] = f"a{len(anchors)}"
        return f"&{anchors[text]} {text}"

    def write(node, indent):
        if isinstance(node, Scalar):
            return scalar(node, may_alias=True)
        is_mapping = isinstance(node, Mapping)
        members = [(entry.key, entry.value) for entry in node.entries.values()] if is_mapping else node.items
        members = members[::-1] if is_mapping and layout == "reversed" else members
        inner = indent + "   "
        if is_mapping:
            lines = [f"{scalar(key, may_alias=False)}: {write(value, inner)}" for key, value in members]
        else:
            lines = [("" if layout == "flow" else "- ") + write(item, inner) for item in members]
        if layout == "flow" or not lines:
            return ("{%s}" if is_mapping else "[%s]") % ", ".join(lines)
        comment = "  # a remark\n\n# another" if layout == "comments" else ""
        return "".join(f"{comment}\n{indent}{line}" for line in lines)

    text = write(root, "")
    for name in set(anchors.values()) - used:
        text = text.replace(f"&{name} ", "", 1)
    return text + "\n"
