#pragma once

#include "models/digest/digest.h"
#include "widgets/charts/figures/figure.h"
#include "widgets/kit/saving.h"

namespace batchscope {

enum class DigestFormat { Html, Pdf };

/// Chooses the format by the file name's suffix. Empty for any other suffix.
std::optional<DigestFormat> digestFormatOf(const QString &fileName);

/// Draws the digest at once, so it must be called on the GUI thread. The returned function gives the file's
/// content.
Encode drawDigest(const Digest &digest, DigestFormat format);

// The parts that the two formats are made from.

/// A section's chart, at the size that suits it.
struct DigestPicture {
    FigurePtr figure; ///< Null if the section has no chart.
    QSizeF size;

    static DigestPicture of(const Digest &digest, Digest::Picture picture, double width);
};

/// One page that runs no script and loads nothing.
QByteArray digestAsHtml(const Digest &digest);
QByteArray digestAsPdf(const Digest &digest);

} // namespace batchscope
