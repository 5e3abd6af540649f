#pragma once

#include <QFrame>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace batchscope {

/// A message above the page, which blocks nothing. The banner is hidden until a message is presented.
class Banner : public QFrame
{
    Q_OBJECT

public:
    enum class Urgency { Informing, Alarming };
    struct Choice {
        QString text;
        std::function<void()> choose; ///< Runs after the banner has hidden itself. May be empty.
    };

    explicit Banner(const QString &objectName);

    void present(Urgency urgency, const QString &text, const std::vector<Choice> &choices = {});
    /// Presents the message with a Dismiss button, which hides the banner.
    void tell(Urgency urgency, const QString &text);
    QString text() const;

private:
    QLabel *m_text;
    QHBoxLayout *m_buttons;
    std::vector<Choice> m_choices;
};

} // namespace batchscope
