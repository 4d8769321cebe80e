"""Undoes what the host's calling convention did to a kernel's parameters.

It splits a float3 in two, passes some classes by address and drops empty ones, differently on each
processor. But Clang's prologue always puts each parameter together again in memory, so following
the arguments through it finds the parameters without knowing the convention.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import combinations, takewhile

from anywarp.frontend.single_pass.listing import NAME, FunctionText, Listing, split_list
from anywarp.frontend.single_pass.refusals import NeedsTwoPassesError, readable

_ALLOCA = re.compile(rf"^  (%{NAME}) = alloca (.*), align (\d+)$", re.M)
_VALUE = re.compile(rf"%{NAME}")
_POINTER = re.compile(rf"\bptr (?:align \d+ )?(%{NAME})")
_SCALAR_HOME = re.compile(r'\.addr\d*"?$')
_INDIRECT_HOME = re.compile(r'\.indirect_addr\d*"?$')
_BUILT_IN_TYPE = re.compile(
    r".*[*&]( restrict| const| volatile)*|.*\(\*\)\(.*\)"
    r"|(unsigned |signed )?(bool|char|short|int|long|long long|float|double)"
)


@dataclass
class Parameter:
    # Where the prologue leaves its value, and how a device takes it.
    address: str
    declaration: str
    is_scalar: bool = False


class Kernel:
    def __init__(self, listing: Listing, name: str) -> None:
        self._listing = listing
        # Parameters trade places with local variables, so none may be known by its number.
        text = re.sub(r"(%|^)(\d+)\b(?!\.)", r"\1v.\2", listing.symbols[name], flags=re.M)
        self.function = FunctionText(re.sub(r"^ +#dbg_.*\n", "", text, flags=re.M))
        self._prologue = list(
            takewhile(lambda line: "!dbg" not in line, self.function.body.split("\n")[1:])
        )
        self._allocas = {each[0]: each[1:] for each in _ALLOCA.findall("\n".join(self._prologue))}
        self._homes, self._steps = self._follow_arguments()
        self.parameters = self._with_empty(self._passed())

    def _refuse(self, what: str) -> NeedsTwoPassesError:
        name = self.function.name
        place = self._listing.place_of(self._listing.symbols[name].partition("\n")[0])
        return NeedsTwoPassesError(f"{place}: host code does not show {what} of {readable(name)}")

    def _follow_arguments(self) -> tuple[dict[str, str], dict[str, str]]:
        """The variable in which each argument ends up, and the one that each line helps to fill."""
        carried = {_VALUE.findall(each)[-1]: "" for each in self.function.parameters}
        carried = {name: name for name in carried}
        inside = {name: name for name in self._allocas}
        homes: dict[str, str] = {}
        steps: dict[str, str] = {}
        for line in self._prologue:
            values = _VALUE.findall(line)
            places = [inside[each] for each in _POINTER.findall(line) if each in inside]
            argument = next((carried[each] for each in values if each in carried), None)
            if " = getelementptr " in line and places:
                inside[values[0]] = steps[line] = places[0]
            elif line.startswith("  store ") and argument and places:
                homes[argument] = steps[line] = places[-1]
            elif "@llvm.memcpy" in line and len(places) == 2 and places[1] in homes.values():
                homes = {key: places[0] if at == places[1] else at for key, at in homes.items()}
                steps = {key: places[0] if at == places[1] else at for key, at in steps.items()}
                steps[line] = places[0]
            elif argument and re.search(
                r" = (\w*ext|\w*trunc|inttoptr|bitcast|extractvalue) ", line
            ):
                carried[values[0]] = steps[line] = argument
        return homes, {line: homes.get(at, at) for line, at in steps.items()}

    def _by_value(self, address: str, type_: str, alignment: str) -> Parameter:
        return Parameter(address, f"ptr byval({type_}) align {alignment} {address}")

    def _passed(self) -> list[Parameter]:
        found: dict[str, Parameter] = {}
        for position, declaration in enumerate(self.function.parameters):
            argument = _VALUE.findall(declaration)[-1]
            home = self._homes.get(argument)
            if " byval(" in declaration:
                found[argument] = Parameter(argument, declaration)
            elif home and _SCALAR_HOME.search(home):
                found[home] = Parameter(home, declaration, is_scalar=True)
            elif home and _INDIRECT_HOME.search(home):
                found[argument] = Parameter(argument, str(position))
            elif home:
                found[home] = self._by_value(home, *self._allocas[home])
            else:
                raise self._refuse("the parameters")
        return list(found.values())

    def _with_empty(self, passed: list[Parameter]) -> list[Parameter]:
        stated = {each[0]: each[1:] for each in self._marks("parameter")}
        early = takewhile(lambda name: not re.search(r"\.(indirect_)?addr", name), self._allocas)
        unused = [
            name
            for name in early
            if re.fullmatch(r"%(v\.\d+|[^.]*)", name) and self._allocas[name][0][0] == "%"
            if name not in self._homes.values()
            if f"@llvm.lifetime.start.p0(ptr {name})" not in self.function.body
        ]
        parameters = self._place_empty(passed, unused, set(stated)) if unused else passed
        for index, each in enumerate(parameters):
            if each.declaration.isdecimal():
                size, alignment = stated.get(index, (0, 0))
                given = (f"[{size} x i8]", str(alignment))
                layout = given if size else self._as_launched(int(each.declaration))
                parameters[index] = self._by_value(each.address, *layout)
        return parameters

    def _marks(self, kind: str) -> list[list[int]]:
        return self._listing.marks[kind].get(self.function.name, [])

    def _place_empty(
        self, passed: list[Parameter], unused: list[str], classes: set[int]
    ) -> list[Parameter]:
        """Only their variables and the kernel's name remain of empty parameters."""
        if classes:
            count = len(classes) + sum(each.is_scalar for each in passed)
        else:
            types = _parameter_types(readable(self.function.name))
            if types is None:
                raise self._refuse("the parameters")
            count = len(types)
            classes = {i for i, each in enumerate(types) if not _BUILT_IN_TYPE.fullmatch(each)}
        empty = [
            self._by_value(name, *self._allocas[name]) for name in unused[: count - len(passed)]
        ]
        orders = []
        for slots in combinations(sorted(classes), len(empty)):
            order = list(passed)
            for slot, each in zip(slots, empty, strict=True):
                order.insert(slot, each)
            made = [p.address for p in order if not p.is_scalar and p.address in self._allocas]
            if made == [name for name in self._allocas if name in made] and all(
                each.is_scalar or slot in classes for slot, each in enumerate(order)
            ):
                orders.append(order)
        if len(orders) != 1 or len(orders[0]) != count:
            raise self._refuse("the order of the empty parameters")
        return orders[0]

    def _as_launched(self, position: int) -> tuple[str, str]:
        """The type of a class that is passed by address, from the copy that a launch makes."""
        call = f" @{self.function.name}("
        for caller in self._listing.symbols.values():
            if (start := caller.find(call, caller.find("\n"))) > 0:
                copy = _VALUE.findall(split_list(caller, start + len(call))[0][position])[-1:]
                for name, type_, alignment in _ALLOCA.findall(caller):
                    if [name] == copy:
                        return type_, alignment
        raise self._refuse("the size of a parameter")

    def for_device(self) -> str:
        """The function, taking what the device pass would have it take."""
        taken = {each.address for each in self.parameters if not each.is_scalar}
        dropped = {line for line, home in self._steps.items() if home in taken}
        dropped |= {line for line in self._prologue if line.partition(" = alloca")[0][2:] in taken}
        body = "\n".join(line for line in self.function.body.split("\n") if line not in dropped)
        declarations = ", ".join(each.declaration for each in self.parameters)
        start = f"define {self.function.linkage} void @{self.function.name}".replace("  ", " ")
        return f"{start}({declarations}){self.function.suffix} {{\n{body}\n}}"

    def stub_body(self, launcher: str) -> str:
        """What the host runs in its place: it hands the addresses of the parameters on."""
        needed = {each.address for each in self.parameters}.union(*map(_VALUE.findall, self._steps))
        lines = [
            line
            for line in self._prologue
            if line in self._steps or line.partition(" = alloca")[0][2:] in needed
        ]
        lines.append(f"  %stub.all = alloca [{len(self.parameters) + 1} x ptr], align 8")
        for index, each in enumerate(self.parameters):
            lines.append(f"  %stub.{index} = getelementptr ptr, ptr %stub.all, i64 {index}")
            lines.append(f"  store ptr {each.address}, ptr %stub.{index}, align 8")
        lines.append(f"  call void @{launcher}(ptr @{self.function.name}, ptr %stub.all)")
        return "\n".join(["entry:", *lines, "  ret void"])

    def bounds(self) -> str:
        """__launch_bounds__ as attributes."""
        numbers = next(iter(self._marks("bounds")), [])
        pairs = zip(("maxntid", "minctasm"), numbers, strict=False)
        return "".join(f' "nvvm.{key}"="{number}"' for key, number in pairs if number > 0)


def _parameter_types(signature: str) -> list[str] | None:
    depth = 0
    for index in reversed(range(len(signature) * signature.endswith(")"))):
        depth += (signature[index] == ")") - (signature[index] == "(")
        if depth == 0:
            types, end = split_list(signature, index + 1)
            return types if end == len(signature) - 1 else None
    return None
