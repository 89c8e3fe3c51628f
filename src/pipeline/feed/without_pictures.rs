//! Stands in for `pictures` in a build without the `photo` feature. A picture or a PDF is reported as malformed.

use std::sync::Arc;

use sudokud_read::Batch;

use crate::pipeline::file::FileContext;
use crate::pipeline::options::PipelineOptions;

pub fn read(batch: &mut Batch, _: &Arc<FileContext>, _: &PipelineOptions) {
    if let Some(picture) = batch.take_picture() {
        let what = if picture.is_pdf { "a PDF" } else { "a picture" };
        batch.replace_with_fault(format!(
            "This is {what}, and this build has no `photo` feature. Type the puzzle into a text file."
        ));
        batch.has_unread_part = true;
    }
}
