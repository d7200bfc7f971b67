"""The admin console."""

from playwright.sync_api import expect

from tests.harness.client import Client


def test_a_turn_stuck_in_a_paused_queue_is_cancelled_and_requeued(user, admin):
    adventure = admin.started(name="Stuck story")
    user.visit(admin, "/admin")
    expect(user.row("Workers", "idle")).to_have_count(2)
    try:
        user.press("Pause the queue")
        expect(user.button("Resume the queue")).to_be_visible()
        adventure.begin("do", "wait")
        expect(user.region("Queued").locator("strong")).to_have_text("1")

        user.page.get_by_role("link", name="Turns").click()
        user.press("Cancel", within=user.row("Turns in flight", "Stuck story"))
        failed = user.row("Failed turns", "Stuck story")
        expect(failed).to_contain_text("The turn was cancelled.")
        user.press("Requeue", within=failed)
        expect(user.row("Turns in flight", "Stuck story")).to_contain_text("a worker")

        user.page.get_by_role("link", name="Overview").click()
        expect(user.region("Failures by code, over the last hour")).to_contain_text("cancelled")
        user.press("Resume the queue")
        expect(user.region("Queued").locator("strong")).to_have_text("0")
    finally:
        admin.post("/v1/admin/queue/resume")

    user.page.get_by_role("link", name="Turns").click()
    failed.get_by_role("link").click()
    expect(user.inspector.get_by_role("alert")).to_contain_text("cancelled")
    expect(user.story).to_contain_text("> You wait.")


def test_a_failing_scenario_is_suspended_and_given_a_higher_limit(user, admin, editor):
    adventure = editor.adventure(editor.scenario({"input": "no.such"}, name="Faulty story"))
    for _ in range(3):
        adventure.play("start")
    user.visit(admin, "/admin#/scenarios")
    user.tab(user.page, "Most errors")
    row = user.row("Scenarios", "Faulty story")
    expect(row.locator("[data-label=Errors]")).to_have_text("3")
    user.press("Context limit", within=row)
    user.answer("Set the limit", percent="90")
    expect(user.notice).to_contain_text("90%")
    user.press("Suspend", within=row)
    user.answer("Suspend")
    expect(user.button("Reinstate", row)).to_be_visible()
    scenario = editor.get(f"/v1/scenarios/{adventure.scenario_id}")
    assert (scenario["suspended"], scenario["max_context_change"]) == (True, 0.9)


def test_a_key_is_issued_and_revoked(user, admin):
    user.visit(admin, "/admin#/keys")
    user.press("Issue a key")
    user.dialog.get_by_label("Role").select_option("frontend")
    user.answer("Issue", Name="The tavern game")
    holder = Client(admin.url, user.dialog.get_by_label("Secret").input_value())
    assert holder.get("/v1/me")["role"] == "frontend"
    user.answer("Close")
    row = user.row("Keys", "The tavern game")
    user.press("Revoke", within=row)
    user.answer("Revoke")
    expect(row).to_have_count(0)
    holder.get("/v1/me", 401)
