"""What a rig may set under activities.workbench. Described values are launch arguments too."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationInfo, model_validator

from courtside_core.documents import Section, as_key, fault
from courtside_core.errors import CourtsideError, not_one_of
from courtside_core.files import parse_file
from courtside_core.rig.values import beside_the_document
from courtside_sports.workbench.layout import BENCH_M

LARGEST_MODEL_BYTES = 1_000_000
SHIPPED = {path.stem: path for path in Path(__file__).with_name("models").glob("*.xml")}


class Settings(Section):
    model: str = Field(
        "four_bar", description=f"An MJCF or URDF file, or one of: {', '.join(sorted(SHIPPED))}."
    )
    text: str = Field("", max_length=LARGEST_MODEL_BYTES)
    """What that file held, so that a bag needs no other."""
    bench_height_m: float = Field(
        BENCH_M[2], ge=0.0, le=2.0, description="The height of the model's origin."
    )
    calibration: Literal["psi", "none"] = Field(
        "psi", description="The pose that a user must hold before they can touch anything."
    )
    reach_m: float = Field(
        0.12, ge=0.02, le=0.5, description="How near to a handle a hand must be to take it."
    )
    dwell_s: float = Field(
        1.5, ge=0.0, le=60.0, description="How long a still hand takes to grab; 0 for never."
    )
    ends_after: int = Field(
        0, ge=0, description="Grasps after which the work is over; 0 for never."
    )

    @model_validator(mode="before")
    @classmethod
    def _read_the_model(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, dict) or given.get("text"):
            return given
        name = str(given.get("model", "four_bar"))
        try:
            path = SHIPPED.get(as_key(name)) or beside_the_document(Path(name), info, "model")
            if not path.is_file():
                reason = f"'{name}' is no file and no shipped model. {not_one_of(name, SHIPPED)}"
                raise fault(reason, "model")
            text = parse_file(path, LARGEST_MODEL_BYTES, lambda data: data.decode("utf-8-sig"))
            return given | {"model": str(path), "text": text}
        except UnicodeDecodeError:
            raise fault(f"{path} is not text; save it as UTF-8", "model") from None
        except (CourtsideError, OSError) as error:
            raise fault(str(error), "model") from None
