"""The JSON Schema of `case.yaml`, generated from the model."""

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from tfrepro.cases.model import CaseFile


class _WithShorthands(GenerateJsonSchema):
    """The model widens a value before validating it; an editor must accept the short form too."""

    def function_before_schema(
        self, schema: core_schema.BeforeValidatorFunctionSchema
    ) -> JsonSchemaValue:
        full = self.generate_inner(schema["schema"])
        short = full["items"] if full.get("type") == "array" else {"type": ["string", "number"]}
        return {"anyOf": [short, full]}

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    schema = CaseFile.model_json_schema(schema_generator=_WithShorthands)
    return {"$schema": _WithShorthands.schema_dialect, **schema, "title": "case.yaml"}
