#include "widgets/kit/links.h"

#include <QDialog>

namespace batchscope {

namespace {

LinkFollower *followerOf(QWidget *widget)
{
    while (widget && !dynamic_cast<LinkFollower *>(widget))
        widget = widget->parentWidget();
    return dynamic_cast<LinkFollower *>(widget);
}

} // namespace

void openLink(QWidget *from, const Drilldown &link)
{
    LinkFollower *follower = followerOf(from);
    if (auto *dialog = qobject_cast<QDialog *>(from->window()))
        dialog->accept();
    if (follower)
        follower->follow(link);
}

void openManifest(QWidget *from, const ObjectName &object)
{
    if (LinkFollower *follower = followerOf(from))
        follower->showManifest(object);
}

void openLogs(QWidget *from, const JobLogs &logs)
{
    if (LinkFollower *follower = followerOf(from))
        follower->showLogs(logs);
}

void openWhatIf(QWidget *from, const WhatIfChanges &changes)
{
    if (LinkFollower *follower = followerOf(from))
        follower->tryChanges(changes);
}

} // namespace batchscope
