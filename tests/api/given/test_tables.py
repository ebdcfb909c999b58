import pytest

import relmodel

MODEL = relmodel.loads("sig Tag {} sig Item { price: one Int, partOf: lone Item, tags: set Tag } run {}")
ITEMS = "id,price,partOf\n1,1200,\n2,-5,1\n"


def read(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return MODEL.solve(given=folder)


@pytest.mark.parametrize(
    "text",
    [
        ITEMS,
        "\ufeff" + ITEMS.replace("\n", "\r\n"),
        ITEMS.replace(",", ";"),
        ITEMS.replace(",", "\t"),
        "sep=;\n" + ITEMS.replace(",", ";"),
        '\n"ID", "Price",Part Of,\n\n 1 ,1200.00,NULL,\n,,,\n2,\N{MINUS SIGN}5,1.0,',
        "part_of_id,item_id,price\n,1,1200\n1,2,-5\n",
        "price,partOf\n1200,\n-5,1\n",
    ],
)
def test_a_table_as_people_save_it(text, tmp_path):
    instance = read(tmp_path, Item=text).instance
    assert instance["price"] == {("Item$1", 1200), ("Item$2", -5)}
    assert instance["partOf"] == {("Item$2", "Item$1")}


@pytest.mark.parametrize("text", ["from,to\n1,red\n", "tag_id,item_id\nred,1\n", "id,item,tag\n7,1,red\n"])
def test_a_field_may_have_a_table_of_its_own(text, tmp_path):
    assert read(tmp_path, Item=ITEMS, tags=text).instance["tags"] == {("Item$1", "red")}


@pytest.mark.parametrize("name", ["Tag", "tag", "TAGS"])
def test_a_table_of_ids_is_about_the_signature_and_not_a_field_of_its_name(name, tmp_path):
    (tmp_path / f"{name}.csv").write_text("id,colour\n1,red\n2,blue\n")
    instance = relmodel.loads("sig Tag {} sig Item { tag: lone Tag } run {}").solve(given=tmp_path).instance
    assert instance["Tag"] == {("Tag$1",), ("Tag$2",)}


def test_offences_name_the_line(tmp_path):
    (breach,) = read(tmp_path, Item=ITEMS + "\n3,7,9\n").given.breaches
    assert breach.offences[0].places == ("Item.csv:5",)


def test_other_columns_are_left_out_with_a_warning(tmp_path):
    result = read(tmp_path, Item="id,price,created\n1,2,today\n")
    assert result.ok and "`created` is not in the model" in result.diagnostics[0].message


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"Item": ITEMS.replace("1200", "1.200")}, r"Item.csv:2:1: .*`1.200` is not one"),
        ({"Item": ITEMS.replace("1200", "1,200")}, r"Item.csv:2:1: .*4 cells"),
        ({"Item": ITEMS.replace("price", "prices")}, "did you mean `price`"),
        ({"Item": "My items\n" + ITEMS}, "must be the header"),
        ({"Item": "1,1200,\n2,5,1\n"}, "must be"),
        ({"Item": ITEMS, "tags": "1,red\n2,red\n"}, "looks like data"),
        ({"Item": ITEMS + '3,"4\n'}, "Item.csv:4:1: .*not CSV"),
        ({"Item": "id,price,Price\n"}, "two columns"),
        ({"Item": ITEMS.encode("utf-16")}, "not UTF-8"),
        ({"Item": ""}, "empty"),
        ({}, "no CSV file"),
    ],
)
def test_refusals(files, message, tmp_path):
    with pytest.raises(relmodel.ModelError, match=message):
        read(tmp_path, **files)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"Item": [1,]}', "data.json:2:1: .*not JSON"),
        ("", "data.json: this file is empty"),
        ("[1]", "not an instance"),
        ('{"Item": [1], "Item": [2]}', "occurs twice"),
        ('{"states": [{}], "loop": 3}', "index of one"),
        ('{"version": 1, "results": []}', "no instance"),
        ('{"price": [[1, [2]]]}', "one id, number or text"),
    ],
)
def test_json_refusals(text, message, tmp_path):
    (path := tmp_path / "data.json").write_text(text)
    with pytest.raises(relmodel.ModelError, match=message):
        MODEL.solve(given=path)
