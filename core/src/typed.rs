//! Tools that a Rust type declares, through the derives of serde and schemars. It needs the feature `typed`.

use std::marker::PhantomData;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::calls::{Reason, Rejection, ToolCall, Toolset};
use crate::{Error, ErrorCode, Result};

/// The one tool of a struct, or a tool for each variant of an enum.
///
/// Names are serde's, and descriptions are the doc comments. A tool is taken to change things unless it has
/// `#[schemars(extend("readOnly" = true))]`.
///
/// ```
/// use trueup::{calls::recover_tool_calls, typed::TypedTools};
///
/// #[derive(serde::Deserialize, schemars::JsonSchema, Debug, PartialEq)]
/// #[serde(rename_all = "snake_case")]
/// enum Tool {
///     /// The weather to come.
///     #[schemars(extend("readOnly" = true))]
///     GetForecast { city: String, days: u8 },
///     LogOut,
/// }
///
/// let tools = TypedTools::<Tool>::new()?;
/// let text = "<tool_call>{name: 'get_forcast', arguments: {city: 'Turku', days: '2'}}</tool_call>";
/// let turn = recover_tool_calls(text, tools.toolset(), &Default::default())?;
/// assert_eq!(tools.receive(&turn.calls[0]), Ok(Tool::GetForecast { city: "Turku".into(), days: 2 }));
/// # Ok::<(), trueup::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct TypedTools<T> {
    declarations: String,
    toolset: Toolset,
    shapes: Vec<(String, Shape)>,
    calls: PhantomData<fn() -> T>,
}

/// Where serde expects a tool's name.
#[derive(Clone, Debug)]
enum Shape {
    /// Nowhere: the arguments are all.
    Struct,
    /// Alone, as a string.
    Unit,
    /// As the key of the arguments.
    Keyed,
    /// Among the arguments, under this key.
    Tagged(String),
}

impl<T: JsonSchema + DeserializeOwned> TypedTools<T> {
    /// Declares the tools. It fails for a type or a variant whose arguments are not an object.
    pub fn new() -> Result<Self> {
        let settings =
            SchemaSettings::draft2020_12().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
        let root = settings.into_generator().into_root_schema_for::<T>().to_value();
        let tools = match root["oneOf"].as_array() {
            Some(variants) if root["properties"].is_null() => {
                variants.iter().map(variant).collect::<Option<Vec<_>>>().map(|lists| lists.concat())
            }
            None if root["enum"].is_array() => variant(&root),
            _ => Some(vec![(T::schema_name().into_owned(), Shape::Struct, root.clone(), &root)]),
        };
        let tools =
            tools.filter(|tools| tools.iter().all(|tool| tool.2["type"] == "object")).ok_or_else(|| {
                let message = format!(
                    "{} must be a struct, or a tagged enum of structs and unit variants",
                    T::schema_name()
                );
                Error::new(ErrorCode::InvalidArgs, message)
            })?;
        let declarations = Value::from_iter(
            tools.iter().map(|(name, _, schema, about)| declaration(name, schema, about, &root)),
        )
        .to_string();
        let shapes = tools.into_iter().map(|(name, shape, ..)| (name, shape)).collect();
        Ok(Self { toolset: Toolset::compile(&declarations)?, declarations, shapes, calls: PhantomData })
    }

    /// The declarations as a JSON array, in MCP's form.
    pub fn declarations(&self) -> &str {
        &self.declarations
    }

    /// The tools, for the functions of [`calls`](crate::calls).
    pub fn toolset(&self) -> &Toolset {
        &self.toolset
    }

    /// A recovered call as a value of the type.
    pub fn receive(&self, call: &ToolCall) -> Result<T, Rejection> {
        let reject = |reason, message| {
            let (name, id) = (Some(call.name.clone()), Some(call.id.clone()));
            Rejection { name, id, reason, message, span: call.span.clone() }
        };
        let (name, arguments) = (json!(call.name), &call.json);
        let json = match self.shapes.iter().find(|(name, _)| *name == call.name).map(|(_, shape)| shape) {
            None => return Err(reject(Reason::UnknownTool, format!("there is no tool named {name}"))),
            Some(Shape::Struct) => arguments.clone(),
            Some(Shape::Unit) => name.to_string(),
            Some(Shape::Keyed) => format!("{{{name}:{arguments}}}"),
            Some(Shape::Tagged(tag)) => {
                let rest = arguments.trim_start().strip_prefix('{').unwrap_or(arguments).trim_start();
                format!("{{{}:{name}{}{rest}", json!(tag), if rest.starts_with('}') { "" } else { "," })
            }
        };
        serde_json::from_str(&json).map_err(|error| reject(Reason::InvalidArguments, error.to_string()))
    }
}

/// A name, its shape, the schema of the arguments, and the schema that describes the tool.
type Declared<'a> = (String, Shape, Value, &'a Value);

/// The tools of one branch of an enum's schema. Unit variants without a comment share a branch.
fn variant(branch: &Value) -> Option<Vec<Declared<'_>>> {
    if branch["type"] == "string" {
        let names = branch["enum"].as_array().map_or(std::slice::from_ref(&branch["const"]), Vec::as_slice);
        let nothing = json!({"type": "object", "properties": {}, "additionalProperties": false});
        return names
            .iter()
            .map(|name| Some((name.as_str()?.into(), Shape::Unit, nothing.clone(), branch)))
            .collect();
    }
    let properties = branch["properties"].as_object()?;
    let Some((tag, name)) =
        properties.iter().find_map(|(key, schema)| Some((key, schema["const"].as_str()?)))
    else {
        let (name, schema) = properties.iter().next().filter(|_| properties.len() == 1)?;
        return Some(vec![(name.clone(), Shape::Keyed, schema.clone(), branch)]);
    };
    let mut schema = branch.clone();
    schema["properties"].as_object_mut()?.remove(tag);
    schema["required"].as_array_mut()?.retain(|required| required != tag);
    Some(vec![(name.into(), Shape::Tagged(tag.clone()), schema, branch)])
}

fn declaration(name: &str, schema: &Value, about: &Value, root: &Value) -> Value {
    let described = |key| [&about[key], &schema[key]].into_iter().find(|it| !it.is_null()).cloned();
    let (description, is_read_only) = (described("description"), described("readOnly"));
    let mut own = schema.clone();
    // Only recursive types are left as references, and a variant's must still lead to the whole type.
    if schema != root && schema.to_string().contains(r#""$ref":"#) {
        own["$defs"] = root.get("$defs").cloned().unwrap_or(json!({}));
        own["$defs"]["self"] = root.clone();
        point_at_self(&mut own);
    }
    if let Some(keywords) = own.as_object_mut() {
        keywords.retain(|key, _| !matches!(&**key, "title" | "description" | "readOnly"));
    }
    let annotations = json!({"readOnlyHint": is_read_only.unwrap_or(false.into())});
    json!({"name": name, "description": description.unwrap_or("".into()), "inputSchema": own, "annotations": annotations})
}

fn point_at_self(schema: &mut Value) {
    if let Some(target) = schema.get_mut("$ref").filter(|target| *target == "#") {
        *target = "#/$defs/self".into();
    }
    match schema {
        Value::Array(items) => items.iter_mut().for_each(point_at_self),
        Value::Object(members) => members.values_mut().for_each(point_at_self),
        _ => {}
    }
}

#[test]
fn structs_and_tagged_enums_receive_their_calls() {
    #[derive(serde::Deserialize, JsonSchema, Debug, PartialEq)]
    struct Wait {
        seconds: u8,
    }
    #[derive(serde::Deserialize, JsonSchema, Debug, PartialEq)]
    #[serde(tag = "tool")]
    enum Step {
        Stop,
        Repeat { steps: Vec<Step> },
    }
    fn receive<T: JsonSchema + DeserializeOwned>(name: &str, arguments: &str) -> Result<T, Rejection> {
        let tools = TypedTools::new().unwrap();
        tools.receive(
            &crate::calls::repair_tool_call("1", name, arguments, tools.toolset(), &Default::default())
                .unwrap()?,
        )
    }
    assert_eq!(receive("wait", "{Seconds: '3'}"), Ok(Wait { seconds: 3 }));
    assert_eq!(receive("Stop", "{}"), Ok(Step::Stop));
    assert_eq!(receive("Repeat", "{steps: [{tool: 'Stop'}]}"), Ok(Step::Repeat { steps: vec![Step::Stop] }));
    assert!(TypedTools::<u8>::new().is_err());
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/typed-tools.md")]
struct ManualExamples;
