"""From ``scale` FEATURE[=HOW]` to columns of a context."""

from __future__ import annotations

import re
from pathlib import Path

from typeind.core import read_source
from typeind.errors import InputError, Place, UsageError
from typeind.fca import Column, Context, Names, columns_of, not_found, ordinal_scale, scaled
from typeind.formats import header_path, read_context, read_scale, split_rows

_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def scale_file(scale: str) -> Path | None:
    """The file that a scale is read from, if any."""
    how = scale.partition("=")[2].strip()
    return None if how.partition(":")[0] in ("", "nominal", "ordinal") else Path(how)


def scale_columns(context: Context, scale: str, encoding: str | None) -> list[Column]:
    """The attributes that one scale makes of the context's."""
    if found := Names(context.attributes).find(scale):
        return [columns_of(context)[attribute] for attribute in found]
    feature, _, how = (part.strip() for part in scale.partition("="))
    if how in ("", "nominal"):
        return [column for name in feature.split(",") for column in _nominal(context, name.strip())]
    path = ".".join(header_path(feature))
    holders = {
        name[len(path) + 1 :]: extent
        for name, extent in _nominal(context, feature)
        if name.casefold().startswith(f"{path.casefold()}:")
    }
    if not holders:
        raise UsageError(f"{feature} has no atoms as values, so only a nominal scale fits it")
    if file := scale_file(scale):
        source = read_source(file, encoding)
        table = (
            read_context(source)
            if file.suffix.lower() == ".cxt"
            else read_scale(split_rows(source))
        )
    else:
        table = ordinal_scale(_ranked(how.partition(":")[2], holders, feature))
    values = Names(table.objects)
    spelled: dict[str, int] = {}
    for value, extent in holders.items():
        if not (rows := values.find(value)):
            cause = f"the scale leaves out '{value}', which is a value of {path}"
            raise InputError(cause, Place(str(file))) if file else UsageError(cause)
        name = table.objects[rows[0]]
        spelled[name] = spelled.get(name, 0) | extent
    return [(f"{path}:{name}", extent) for name, extent in scaled(spelled, table)]


def _nominal(context: Context, feature: str) -> list[Column]:
    """The attribute of this name, or all facts at and below this path."""
    columns = columns_of(context)
    if found := Names(context.attributes).find(feature):
        return [columns[attribute] for attribute in found]
    at_path = re.compile(rf"([^:=]*=)?{re.escape('.'.join(header_path(feature)))}([.:=]|$)", re.I)
    if chosen := [column for column in columns if feature and at_path.match(column[0])]:
        return chosen
    known = (re.split("[:=]", name)[0] for name in context.attributes)
    raise UsageError(not_found(feature, "attribute, and no feature with atoms as values", known))


def _ranked(listed: str, holders: dict[str, int], feature: str) -> list[str]:
    if listed:
        ranked = [value.strip() for value in listed.split(",")]
        if len(set(ranked)) < len(ranked) or not all(ranked):
            raise UsageError(f"the ordinal scale of {feature} must name each value once")
        return ranked
    if not all(map(_NUMBER.fullmatch, holders)):
        raise UsageError(
            f"the values of {feature} are not numbers; list them from least to greatest, "
            f"as in {feature}=ordinal:{','.join(list(holders)[:3])}"
        )
    return sorted(holders, key=float)
