//! Reading the keywords of one subschema into its node.

use super::compile::{Compiler, Site};
use super::compiled::{NumberRule, NumberTest, Properties};
use super::dialect::{Dialect, Draft};
use super::{Choices, Constant, Form, Node, Property, Rare, SchemaId, Types, formats};
use crate::json::{Decimal, Items, Kind, Members, Value};
use crate::limits::MAX_DIVISOR_DIGITS;
use crate::{Error, Result};

/// Whether a keyword can make a value invalid in a dialect. Any other is an annotation.
fn is_active(keyword: &str, dialect: Dialect) -> bool {
    let modern = !dialect.is_draft_07();
    match keyword {
        "type" | "required" | "enum" | "const" | "minimum" | "maximum" | "exclusiveMinimum"
        | "exclusiveMaximum" | "multipleOf" | "minLength" | "maxLength" | "pattern" | "minItems"
        | "maxItems" | "uniqueItems" | "minProperties" | "maxProperties" => dialect.validates,
        "minContains" | "maxContains" | "dependentRequired" => dialect.validates && modern,
        "properties"
        | "additionalProperties"
        | "patternProperties"
        | "propertyNames"
        | "dependencies"
        | "items"
        | "additionalItems"
        | "contains"
        | "allOf"
        | "anyOf"
        | "oneOf"
        | "not"
        | "if"
        | "then"
        | "else" => dialect.applies,
        "prefixItems" | "dependentSchemas" => dialect.applies && modern,
        "$dynamicRef" | "unevaluatedItems" | "unevaluatedProperties" => modern,
        "$ref" | "format" => true,
        _ => false,
    }
}

/// If a subschema only stands for another: the keyword that says so, and the reference or that other.
pub(super) fn stand_in(schema: Value<'_>, dialect: Dialect) -> Option<(&'static str, Value<'_>)> {
    if let Some(reference) = dialect.is_draft_07().then(|| schema.get("$ref")).flatten() {
        return Some(("$ref", reference));
    }
    let mut active = schema.members().filter(|(keyword, _)| is_active(&keyword.text(), dialect));
    let (keyword, value) = active.next()?;
    let only = match &*keyword.text() {
        "$ref" => ("$ref", value),
        "$dynamicRef" => ("$dynamicRef", value),
        "allOf" if value.items().count() == 1 => ("allOf", value.items().next()?),
        _ => return None,
    };
    active.next().is_none().then_some(only)
}

pub(super) fn read<'a>(compiler: &mut Compiler<'a>, site: Site<'a>) -> Result<Node> {
    let dialect = compiler.resources.of(site.place).dialect;
    let node = Node { types: Types::ALL, source: Some(site.place.constant()), ..Node::default() };
    let mut reader = Reader { compiler, site, dialect, node, required: None };
    for (keyword, value) in site.place.value.members() {
        let keyword = keyword.text();
        if is_active(&keyword, dialect) {
            reader.keyword(&keyword, value)?;
        }
    }
    reader.add_required();
    Ok(Node { form: form_of(&reader.node), ..reader.node })
}

fn form_of(node: &Node) -> Form {
    let Some(rare) = &node.rare else {
        let has_parts = !node.properties.list.is_empty() || node.additional.or(node.items).is_some();
        return if has_parts { Form::Plain } else { Form::TypeOnly };
    };
    let revisits = rare.contains.or(rare.unevaluated_items).or(rare.unevaluated_properties).is_some();
    if revisits || !rare.pattern_properties.is_empty() || node.in_place().next().is_some() {
        Form::Branching
    } else {
        Form::Constrained
    }
}

struct Reader<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    site: Site<'a>,
    dialect: Dialect,
    node: Node,
    /// Kept until `properties` has been read.
    required: Option<Value<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn keyword(&mut self, keyword: &str, value: Value<'a>) -> Result<()> {
        match keyword {
            "type" => self.node.types = self.types(value)?,
            "enum" => self.choices("enum", self.array(value)?.collect()),
            "const" => self.choices("const", vec![value]),

            "minimum" => self.number_rule(NumberTest::Minimum, value)?,
            "maximum" => self.number_rule(NumberTest::Maximum, value)?,
            "exclusiveMinimum" => self.number_rule(NumberTest::ExclusiveMinimum, value)?,
            "exclusiveMaximum" => self.number_rule(NumberTest::ExclusiveMaximum, value)?,
            "multipleOf" => self.number_rule(NumberTest::MultipleOf, value)?,

            "minLength" => self.rare().length.min = self.count(value)?,
            "maxLength" => self.rare().length.max = self.count(value)?,
            "pattern" => self.rare().pattern = Some(self.compiler.pattern(self.site.place.at(value))?),
            "format" => self.format(value)?,

            "items" if value.kind() == Kind::Array => self.tuple(value)?,
            "items" => self.node.items = self.schema(value)?.into(),
            "prefixItems" => self.rare().prefix_items = self.schemas(value)?,
            "minItems" => self.rare().item_count.min = self.count(value)?,
            "maxItems" => self.rare().item_count.max = self.count(value)?,
            "uniqueItems" => {
                self.rare().unique_items =
                    value.as_bool().ok_or_else(|| self.invalid(value, "true or false"))?;
            }
            "contains" => self.rare().contains = self.schema(value)?.into(),
            "minContains" => self.rare().min_contains = self.count(value)?.into(),
            "maxContains" => self.rare().max_contains = self.count(value)?.into(),
            "unevaluatedItems" => self.rare().unevaluated_items = self.schema(value)?.into(),

            "properties" => self.node.properties = self.properties(value)?,
            "required" => self.required = self.names(value)?.into(),
            "additionalProperties" => self.node.additional = self.schema(value)?.into(),
            "patternProperties" => {
                for (key, schema) in self.object(value)? {
                    let entry = (self.compiler.pattern(self.site.place.at(key))?, self.schema(schema)?);
                    self.rare().pattern_properties.push(entry);
                }
            }
            "propertyNames" => self.rare().property_names = self.schema(value)?.into(),
            "minProperties" => self.rare().property_count.min = self.count(value)?,
            "maxProperties" => self.rare().property_count.max = self.count(value)?,
            "dependencies" | "dependentRequired" | "dependentSchemas" => self.dependencies(keyword, value)?,
            "unevaluatedProperties" => self.rare().unevaluated_properties = self.schema(value)?.into(),

            "$ref" | "$dynamicRef" => {
                let (target, _) = self.compiler.reference(self.site, keyword, value)?;
                self.rare().references.push(target);
            }
            "allOf" => self.rare().all_of = self.alternatives(value)?,
            "anyOf" => self.rare().any_of = self.alternatives(value)?,
            "oneOf" => self.rare().one_of = self.alternatives(value)?,
            "not" => self.rare().not = self.schema(value)?.into(),
            "if" => self.rare().condition = self.schema(value)?.into(),
            "then" | "else" if self.site.place.value.get("if").is_none() => {}
            "then" => self.rare().then = self.schema(value)?.into(),
            "else" => self.rare().otherwise = self.schema(value)?.into(),
            _ => {}
        }
        Ok(())
    }

    #[inline(never)]
    fn rare(&mut self) -> &mut Rare {
        self.node.rare.get_or_insert_default()
    }

    fn types(&self, value: Value<'a>) -> Result<Types> {
        let named = |name: Value<'a>| {
            let expected = "string, number, integer, boolean, null, array or object";
            name.as_str().and_then(|name| Types::named(&name)).ok_or_else(|| self.invalid(name, expected))
        };
        if value.items().next().is_none() {
            return named(value);
        }
        value.items().try_fold(Types::NONE, |types, name| Ok(types | named(name)?))
    }

    fn choices(&mut self, keyword: &'static str, members: Vec<Value<'a>>) {
        let mut choices = Choices { keyword, ..Choices::default() };
        for member in members {
            choices.members.push(self.constant(member));
            choices.types = choices.types | Types::of(member.kind());
            match member.kind() {
                Kind::String => choices.strings.push(&member.text_bytes()),
                _ => choices.others.push_with(|out| member.write_identity(out)),
            }
        }
        choices.strings.sort();
        choices.others.sort();
        self.rare().choices.push(choices);
    }

    fn number_rule(&mut self, test: NumberTest, value: Value<'a>) -> Result<()> {
        let operand = value.as_number().ok_or_else(|| self.invalid(value, "a number"))?;
        let exact = Decimal::parse(operand);
        if test == NumberTest::MultipleOf
            && (exact <= Decimal::ZERO || exact.digit_count() > MAX_DIVISOR_DIGITS)
        {
            return Err(
                self.invalid(value, &format!("a number above 0 of at most {MAX_DIVISOR_DIGITS} digits"))
            );
        }
        let small = Decimal::small_integer(operand.as_bytes());
        self.rare().number_rules.push(NumberRule { test, operand: operand.into(), small });
        Ok(())
    }

    fn format(&mut self, value: Value<'a>) -> Result<()> {
        let name = value.as_str().ok_or_else(|| self.invalid(value, "a string"))?;
        if self.compiler.asserts_formats || self.dialect.asserts_formats {
            self.rare().format_check = formats::check_for(&name);
        }
        self.rare().format = Some(name.into());
        Ok(())
    }

    /// Draft-07's `items: [...]` with `additionalItems` is 2020-12's `prefixItems` with `items`.
    fn tuple(&mut self, value: Value<'a>) -> Result<()> {
        if self.dialect.draft == Some(Draft::Draft2020_12) {
            return Err(self.invalid(value, "one schema (2020-12 writes a tuple with prefixItems)"));
        }
        self.rare().prefix_items = self.schemas(value)?;
        self.node.items =
            self.site.place.value.get("additionalItems").map(|rest| self.schema(rest)).transpose()?;
        Ok(())
    }

    fn properties(&mut self, value: Value<'a>) -> Result<Properties> {
        let mut properties = Properties::default();
        for (key, subschema) in self.object(value)? {
            let (schema, default) = self.compiler.subschema(self.site, subschema)?;
            let default = if default.is_some() { default } else { self.referred_default(subschema)? };
            properties.names.push(&key.text_bytes());
            properties.list.push(Property {
                name: key.text().into(),
                schema,
                declared: true,
                required: false,
                default,
            });
        }
        if let Some((key, _)) = properties.names.first_repeat().and_then(|(_, at)| value.members().nth(at)) {
            return Err(self.invalid(key, "each property once"));
        }
        properties.names.sort();
        Ok(properties)
    }

    /// The `default` behind a `$ref` that has other keywords beside it.
    fn referred_default(&mut self, subschema: Value<'a>) -> Result<Option<Constant>> {
        let Some(reference) = subschema.get("$ref").and_then(Value::as_str) else { return Ok(None) };
        let from = self.compiler.resources.enter(self.site.place, subschema);
        let target = self.compiler.resources.resolve(from, &reference)?;
        Ok(target.value.get("default").map(|default| target.at(default).constant()))
    }

    fn add_required(&mut self) {
        let Some(required) = self.required else { return };
        let Properties { list, names, required_count } = &mut self.node.properties;
        let mut undeclared = std::collections::HashSet::new();
        for name in required.items() {
            let bytes = name.text_bytes();
            if let Some(index) = names.search(&bytes) {
                list[index].required = true;
            } else if undeclared.insert(bytes.clone()) {
                names.push(&bytes);
                let (name, schema) = (name.text().into(), SchemaId::ANY);
                list.push(Property { name, schema, declared: false, required: true, default: None });
            }
        }
        if !undeclared.is_empty() {
            names.sort();
        }
        *required_count = list.iter().filter(|property| property.required).count();
    }

    fn dependencies(&mut self, keyword: &str, value: Value<'a>) -> Result<()> {
        for (key, dependency) in self.object(value)? {
            let key = self.constant(key);
            if keyword == "dependentRequired" || keyword == "dependencies" && dependency.kind() == Kind::Array
            {
                let names = self.constant(self.names(dependency)?);
                self.rare().dependent_required.push((key, names));
            } else {
                let schema = self.schema(dependency)?;
                self.rare().dependent_schemas.push((key, schema));
            }
        }
        Ok(())
    }

    fn schema(&mut self, value: Value<'a>) -> Result<SchemaId> {
        Ok(self.compiler.subschema(self.site, value)?.0)
    }

    fn schemas(&mut self, value: Value<'a>) -> Result<Vec<SchemaId>> {
        self.array(value)?.map(|item| self.schema(item)).collect()
    }

    fn alternatives(&mut self, value: Value<'a>) -> Result<Vec<SchemaId>> {
        value.items().next().ok_or_else(|| self.invalid(value, "an array of one or more schemas"))?;
        self.schemas(value)
    }

    fn count(&self, value: Value<'a>) -> Result<u32> {
        let count = value.as_number().and_then(|digits| Decimal::parse(digits).to_count());
        count.ok_or_else(|| self.invalid(value, "an integer that is 0 or more"))
    }

    fn names(&self, value: Value<'a>) -> Result<Value<'a>> {
        let stray = self.array(value)?.find(|name| name.kind() != Kind::String);
        stray.map_or(Ok(value), |stray| Err(self.invalid(stray, "a property name")))
    }

    fn array(&self, value: Value<'a>) -> Result<Items<'a>> {
        if value.kind() == Kind::Array { Ok(value.items()) } else { Err(self.invalid(value, "an array")) }
    }

    fn object(&self, value: Value<'a>) -> Result<Members<'a>> {
        if value.kind() == Kind::Object { Ok(value.members()) } else { Err(self.invalid(value, "an object")) }
    }

    fn constant(&self, value: Value<'a>) -> Constant {
        self.site.place.at(value).constant()
    }

    fn invalid(&self, value: Value<'a>, expected: &str) -> Error {
        self.compiler.invalid(self.site.place.at(value), expected)
    }
}
