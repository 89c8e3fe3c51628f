#![no_main]

mod common;
mod packed;

const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

libfuzzer_sys::fuzz_target!(|sheet: &[u8]| {
    let link = |kind, target| {
        format!(
            r#"<Relationships><Relationship Id="r" Type="{RELATIONS}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let parts = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "sheet.xml")),
        (
            "xl/workbook.xml",
            format!(
                r#"<workbook xmlns:r="{RELATIONS}"><sheets><sheet name="S" r:id="r"/></sheets></workbook>"#
            ),
        ),
    ];
    let members = parts.iter().map(|(name, text)| (name.to_string(), text.as_bytes()));
    common::read(&packed::zip(members.chain([("xl/sheet.xml".into(), sheet)])), None);
});
